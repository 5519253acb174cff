package dev.ridge.server.jobs;

import dev.ridge.placement.Task;

/** A task as the planner sees it, with the job that it belongs to. */
public record JobTask(long job, Task task) {}
