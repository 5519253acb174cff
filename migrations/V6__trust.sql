alter table users
    add column role    text not null default 'USER',
    -- The Unix account that the user's jobs run as under a root agent.
    add column account text;

update users set role = 'ADMIN' where name = 'admin';

-- A node's credential has the node's id for its label.
alter table tokens add column expires_at timestamptz;

alter table nodes
    add column as_root  boolean not null default false,
    -- Its agent joined before there were credentials, and may use the join token until it has one.
    add column veteran  boolean not null default false;

update nodes set veteran = true;

create table audit (
    id      bigint generated always as identity primary key,
    at      timestamptz not null,
    actor   text not null,
    request text not null,
    body    text,
    status  integer
);

-- One row: the server that places jobs. Each new one counts the epoch up.
create table leader (
    id    integer primary key check (id = 1),
    epoch bigint not null,
    url   text,
    store text
);

insert into leader values (1, 0, null, null);

-- For retention.
create index measurements_by_attempt on measurements (attempt_id);
create index dependencies_by_job on dependencies (job_id);
create index webhooks_by_job on webhooks (job_id);
create index jobs_by_submission on jobs (submitted_at);
create index jobs_by_owner on jobs (owner, id);

-- Set once retention has removed its log.
alter table attempts add column log_removed boolean not null default false;
create index attempts_with_logs on attempts (ended_at) where not log_removed;
