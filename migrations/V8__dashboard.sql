-- A browser's session, or a link that starts one. Only the secret's hash is kept.
create table sessions (
    sha256       text primary key,
    owner        text not null references users,
    -- The token that it was made with, and ends with. Null for an OpenID provider's.
    token_sha256 text,
    link         boolean not null,
    expires_at   timestamptz not null
);

-- For a device's timeline and its past runs.
create index allocations_by_device on allocations (device_id, attempt_id);
