package dev.ridge.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One task of a job: the whole of it, one index of an array, or one part of a split job. */
public record JobTask(
        int index,
        JobState state,
        @Nullable String reason,
        @Nullable Long firstItem,
        @Nullable Long items,
        Job.@Nullable Result result,
        List<Job.Attempt> attempts) {
    /** A page of one job's tasks. {@code next} is the cursor of the following page. */
    public record TaskList(List<JobTask> items, @Nullable String next) {}
}
