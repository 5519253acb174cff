package dev.ridge.capacity.demand;

import dev.ridge.capacity.Arrival;
import dev.ridge.workload.BuiltIn;
import org.jspecify.annotations.Nullable;

/**
 * A job of the demand. Its size is told by how long it {@code ran}, or else by its workload or its units.
 *
 * @param workload null for a command
 */
public record PastJob(
        Arrival arrival,
        @Nullable BuiltIn workload,
        @Nullable Ran ran) {
    /**
     * A run that was seen.
     *
     * @param model as the site calls it; null if nothing says
     */
    public record Ran(@Nullable String model, double seconds) {}

    public String application() {
        return arrival.work().application();
    }
}
