package dev.ridge.placement;

import java.util.List;

/**
 * What to do now. The planner changes nothing until it is told that a task has started.
 *
 * @param idlesDevice whether a device stands idle while a task that it could run waits. That choice rests on
 *     predictions that age, so it calls for another look soon even if nothing happens.
 */
public record Plan(List<Start> starts, boolean idlesDevice) {

    /** A task that is to start now, with the reasons as they stood. */
    public record Start(Task task, Offer offer, Explanation explanation) {}
}
