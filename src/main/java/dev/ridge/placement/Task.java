package dev.ridge.placement;

import java.util.Comparator;

/** One thing to run. Tasks are served by priority, then by the age of their jobs. */
public record Task(long id, long job, long priority, Demand demand) {
    static final Comparator<Task> ORDER = Comparator.comparingLong(Task::priority)
            .reversed()
            .thenComparingLong(Task::job)
            .thenComparingLong(Task::id);
}
