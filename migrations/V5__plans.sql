-- A plan with no owner was started by the schedule.
create table plans (
    id         bigint generated always as identity primary key,
    owner      text references users,
    state      text not null,
    started_at timestamptz not null,
    ended_at   timestamptz,
    stage      text,
    progress   double precision not null,
    words      text,
    result     jsonb
);

-- At most one row. Without it the default holds.
create table plan_schedule (
    id   integer primary key check (id = 1),
    body jsonb not null
);
