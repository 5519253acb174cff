package dev.ridge.placement;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to do now. The planner changes nothing until it is told that a task has started.
 *
 * @param split a task that is to become several. The plan ends there, and another is due once they have arrived.
 * @param idlesDevice whether a device stands idle while a task that it could run waits. That choice rests on
 *     predictions that age, so it calls for another look soon even if nothing happens.
 */
public record Plan(List<Start> starts, @Nullable Split split, boolean idlesDevice) {

    /** A task to cut up by the explanation's shares. Placed in that order, each part goes where it was meant to. */
    public record Split(Task task, Explanation explanation) {}

    /** A task that is to start now, with the reasons as they stood. */
    public record Start(Task task, Offer offer, Explanation explanation) {}
}
