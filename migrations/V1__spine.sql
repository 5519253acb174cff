-- A released migration is never edited: add another.
-- The jsonb columns hold Ridge's records as dev.ridge.api.Json writes them.

create table users (
    name       text primary key,
    created_at timestamptz not null default now()
);

insert into users (name) values ('admin');

create table tokens (
    sha256     text primary key,
    owner      text not null references users,
    label      text not null,
    scope      text not null,
    created_at timestamptz not null default now(),
    unique (owner, label)
);

create table nodes (
    id   text primary key,
    name text not null
);

create table devices (
    id          text primary key,
    node_id     text not null references nodes,
    state       text not null,
    retired     boolean not null,
    hardware    jsonb not null,
    calibration jsonb,
    problem     text
);

create index devices_by_node on devices (node_id);

create table jobs (
    id              bigint generated always as identity primary key,
    owner           text not null references users,
    idempotency_key text,
    spec            jsonb not null,
    state           text not null,
    reason          text,
    submitted_at    timestamptz not null,
    output_id       text,
    splitting       jsonb,
    unique (owner, idempotency_key)
);

create index jobs_by_state on jobs (state, id);

-- A part of a split job has a run of its items, and a whole job has none.
create table tasks (
    id         bigint generated always as identity primary key,
    job_id     bigint not null references jobs,
    ordinal    integer not null,
    first_item bigint,
    items      bigint,
    failed_on  varchar[] not null,
    state      text not null,
    reason     text,
    unique (job_id, ordinal)
);

create index tasks_queued on tasks (id) where state = 'QUEUED';

create table attempts (
    id                bigint generated always as identity primary key,
    task_id           bigint not null references tasks,
    node_id           text not null references nodes,
    predicted_seconds double precision not null,
    basis             text not null,
    explanation       jsonb not null,
    started_at        timestamptz not null,
    stopping          boolean not null,
    ended_at          timestamptz,
    outcome           jsonb,
    check ((ended_at is null) = (outcome is null))
);

create index attempts_by_task on attempts (task_id);

-- A task runs once at a time.
create unique index attempts_live on attempts (task_id) where ended_at is null;

-- The model and the node's name are as they were at the time.
create table allocations (
    id         bigint generated always as identity primary key,
    attempt_id bigint not null references attempts,
    device_id  text not null references devices,
    model      text not null,
    node_name  text not null,
    exclusive  boolean not null,
    released   boolean not null
);

create index allocations_by_attempt on allocations (attempt_id);

-- No two attempts ever hold one GPU, whatever the planner believes.
create unique index allocations_exclusive on allocations (device_id) where exclusive and not released;

create table measurements (
    id          bigint generated always as identity primary key,
    attempt_id  bigint not null references attempts,
    series      text not null,
    body        jsonb not null,
    measured_at timestamptz not null default now()
);

create index measurements_by_series on measurements (series, id);

-- The bytes are in the data directory, under the id.
create table files (
    id         text primary key,
    owner      text not null references users,
    name       text not null,
    bytes      bigint not null,
    created_at timestamptz not null default now()
);
