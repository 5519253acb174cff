alter table nodes add column kubernetes boolean not null default false;

-- What the cluster has against a device.
alter table devices add column obstacle jsonb;

-- An attempt whose pod may have started. It never gets a second Job.
create table launches (
    attempt_id bigint primary key references attempts on delete cascade,
    job_uid    text not null,
    -- A line of the pod's output, by the kubelet's time to the nanosecond, and where in the stored log it starts.
    log_stamp  text not null,
    log_offset bigint not null
);
