package dev.ridge.api;

import dev.ridge.model.Timing;

/**
 * What a built-in job, or a part of one, computed.
 *
 * @param checksum the sum of all outputs, each weighted by its position in the job
 * @param norm the root of the sum of their squares, which is the scale for comparing checksums
 */
public record Computed(double checksum, double norm, long chunks, Timing timing) {
    /** Two parts together. Their times add up, although they may have run side by side. */
    public Computed plus(Computed other) {
        Timing both = new Timing(
                timing.setupSeconds() + other.timing.setupSeconds(),
                timing.dataSeconds() + other.timing.dataSeconds(),
                timing.computeSeconds() + other.timing.computeSeconds());
        return new Computed(checksum + other.checksum, Math.hypot(norm, other.norm), chunks + other.chunks, both);
    }

    /** The same run with all the rest of {@code wallSeconds} put down to its files. */
    public Computed withDataUpTo(double wallSeconds) {
        double data = Math.max(timing.dataSeconds(), wallSeconds - timing.setupSeconds() - timing.computeSeconds());
        return new Computed(checksum, norm, chunks, new Timing(timing.setupSeconds(), data, timing.computeSeconds()));
    }
}
