-- Evidence that comes from no attempt: calibrations, probes and imports.
alter table measurements alter column attempt_id drop not null;

-- How many of its series the models load.
alter table measurements add column remembered integer not null default 256;

insert into measurements (series, body, remembered)
select 'calibration ' || id, jsonb_build_object('type', 'calibration', 'deviceId', id, 'calibration', calibration), 8
from devices
where calibration is not null;

alter table devices add column stamp jsonb;

alter table attempts
    add column low_seconds  double precision,
    add column high_seconds double precision,
    add column limited_by   text;

-- Those that an admin has added to the built-in catalog.
create table cards (
    name text primary key,
    body jsonb not null
);

create table alerts (
    id         bigint generated always as identity primary key,
    device_id  text not null references devices,
    kind       text not null,
    subject    text not null,
    message    text not null,
    raised_at  timestamptz not null,
    cleared_at timestamptz
);

create unique index alerts_open on alerts (device_id, kind, subject) where cleared_at is null;
