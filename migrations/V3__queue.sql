alter table users
    add column share      double precision not null default 1,
    add column max_gpus   bigint,
    add column max_queued bigint,
    add column removed    boolean not null default false;

-- At most one row. Without it the defaults hold.
create table policy (
    id   integer primary key check (id = 1),
    body jsonb not null
);

alter table nodes
    add column cpus       bigint,
    add column memory_mib bigint,
    add column labels     varchar[] not null default '{}';

-- The spec stays as it was submitted. What may change afterwards, or is searched by, has a column.
alter table jobs
    add column name               text,
    add column application        text,
    add column priority           bigint not null default 0,
    add column time_limit_seconds bigint,
    add column held               boolean not null default false,
    add column awaits             text,
    add column released_at        timestamptz,
    -- How many of its tasks are in each state.
    add column queued             integer not null default 0,
    add column running            integer not null default 0,
    add column succeeded          integer not null default 0,
    add column failed             integer not null default 0,
    add column cancelled          integer not null default 0;

update jobs set
    name = spec ->> 'name',
    application = coalesce(spec -> 'workload' ->> 'application', spec -> 'workload' ->> 'type'),
    priority = (spec ->> 'priority')::bigint,
    time_limit_seconds = (spec ->> 'timeLimitSeconds')::bigint,
    released_at = submitted_at,
    (queued, running, succeeded, failed, cancelled) = (
        select count(*) filter (where state = 'QUEUED'), count(*) filter (where state = 'RUNNING'),
               count(*) filter (where state = 'SUCCEEDED'), count(*) filter (where state = 'FAILED'),
               count(*) filter (where state = 'CANCELLED')
        from tasks where job_id = jobs.id);

alter table jobs alter column released_at set not null;

-- The ordinal of an array's task is its index.
alter table tasks
    add column meant_for   text,
    add column failures    integer not null default 0,
    add column losses      integer not null default 0,
    add column restarts    integer not null default 0,
    add column requeued_at timestamptz;

update tasks set losses = (select count(*) from attempts where task_id = tasks.id and outcome ->> 'ending' = 'lost')
where state in ('QUEUED', 'RUNNING');

create index tasks_unfinished on tasks (job_id, state) where state <> 'SUCCEEDED';

alter table attempts
    add column waited_seconds double precision,
    -- Set while it makes way for another job.
    add column grace_seconds  bigint;

create index attempts_by_end on attempts (ended_at);

alter table allocations
    add column watts double precision,
    add column share double precision not null default 1;

create table dependencies (
    after_id bigint not null references jobs,
    job_id   bigint not null references jobs,
    primary key (after_id, job_id)
);

-- Jobs that have ended, and whose webhook has yet to be told.
create table webhooks (
    job_id bigint primary key references jobs,
    due_at timestamptz not null,
    tries  integer not null
);
