package dev.ridge.api;

import java.time.Instant;
import java.util.List;

/**
 * An application that has no kernels for an architecture.
 *
 * @param architecture a compute capability, or the model of a card whose capability is not known
 */
public record Incompatibility(String application, String architecture, long job, Instant at) {
    /** Newest first. */
    public record IncompatibilityList(List<Incompatibility> items) {}
}
