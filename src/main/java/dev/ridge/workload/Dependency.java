package dev.ridge.workload;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;

/**
 * Another job that must end first.
 *
 * @param item in a request of many jobs, the place of an earlier one, from 0, which stands for its id
 */
public record Dependency(@Nullable Long job, @Nullable Long item, On on) {
    /** How the other job must end. A failure is any end but success. */
    public enum On {
        SUCCESS,
        FAILURE,
        ANY
    }

    public Dependency {
        if ((job == null) == (item == null)) {
            throw new InvalidField("job", item == null ? "is required" : "cannot go with item");
        }
        InvalidField.checkRange("job", job, 1, Long.MAX_VALUE);
        InvalidField.checkRange("item", item, 0, Integer.MAX_VALUE);
        on = requireNonNullElse(on, On.SUCCESS);
    }

    public boolean metBy(boolean succeeded) {
        return on == On.ANY || succeeded == (on == On.SUCCESS);
    }
}
