package dev.ridge.placement;

import java.util.Comparator;

/** One thing to run. Tasks are served by priority, then in the order of their ids. */
public record Task(long id, long priority, Demand demand) {
    static final Comparator<Task> ORDER =
            Comparator.comparingLong(Task::priority).reversed().thenComparingLong(Task::id);
}
