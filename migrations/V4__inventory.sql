alter table nodes
    add column own_labels   varchar[] not null default '{}',
    add column supply_watts double precision,
    add column host_watts   double precision,
    add column hold         jsonb,
    add column driver_fault jsonb;

-- The state says only whether the node serves the device, and `retired` that it has left the node's list. What an admin
-- or a fault has made of it stands beside them.
alter table devices
    add column labels      varchar[] not null default '{}',
    add column price       double precision,
    add column hold        jsonb,
    add column quarantine  jsonb,
    -- The keys of the latest faults that have been dealt with.
    add column faults_seen varchar[] not null default '{}',
    add column health      jsonb,
    add column self_test   jsonb,
    -- What a file said, until an agent reports the card.
    add column imported    jsonb;

create table deeds (
    id        bigint generated always as identity primary key,
    at        timestamptz not null,
    node_name text not null,
    device_id text references devices,
    action    text not null,
    detail    text,
    actor     text,
    reason    text
);

create index deeds_by_device on deeds (device_id, id);
create index deeds_by_node on deeds (node_name, id);

-- Each card's latest reading, and its last hours of work.
create table sensors (
    device_id text primary key references devices,
    heard_at  timestamptz not null,
    reading   jsonb not null,
    recent    jsonb not null
);

-- Tier 0 is as the agent sent it, and each further tier is coarser.
create table telemetry (
    id        bigint generated always as identity primary key,
    device_id text not null references devices,
    at        timestamptz not null,
    tier      integer not null,
    period    jsonb not null
);

create index telemetry_by_device on telemetry (device_id, at);
create index telemetry_by_tier on telemetry (tier, at);

create table incompatibilities (
    id           bigint generated always as identity primary key,
    application  text not null,
    architecture text not null,
    job_id       bigint not null,
    at           timestamptz not null,
    unique (application, architecture)
);

-- An alert may be about a whole node, or about the fleet.
alter table alerts
    alter column device_id drop not null,
    add column node_name text;

drop index alerts_open;
create unique index alerts_open on alerts (coalesce(device_id, node_name, ''), kind, subject) where cleared_at is null;

-- A webhook is told of a job, or else is sent a body that was fixed when it became due.
alter table webhooks
    drop constraint webhooks_pkey,
    alter column job_id drop not null,
    add column id      bigint generated always as identity primary key,
    add column address text,
    add column body    text;

-- Set while it is being stopped because of its device.
alter table attempts add column fault text;
