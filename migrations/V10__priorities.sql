alter table users add column max_priority bigint;
