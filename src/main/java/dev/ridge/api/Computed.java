package dev.ridge.api;

import dev.ridge.model.Timing;

/**
 * What an FFT job computed.
 *
 * @param checksum the sum of all outputs, each weighted by its position in the job
 * @param norm the root of the sum of their squares, which is the scale for comparing checksums
 */
public record FftResult(double checksum, double norm, long chunks, Timing timing) {}
