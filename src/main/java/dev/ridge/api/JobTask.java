package dev.ridge.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One task of a job: the whole of it, or one part of a split job. */
public record JobTask(
        int index,
        JobState state,
        @Nullable String reason,
        @Nullable Long firstItem,
        @Nullable Long items,
        List<Job.Attempt> attempts) {
    /** All tasks of one job. */
    public record TaskList(List<JobTask> items) {}
}
