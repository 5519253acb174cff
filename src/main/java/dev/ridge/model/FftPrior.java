package dev.ridge.model;

import dev.ridge.workload.Factors;
import dev.ridge.workload.Fft;

/** An FFT job's times from the roofline alone: passes over memory, or arithmetic, whichever takes longer. */
final class FftPrior {
    /** An axis up to this size is transformed within a multiprocessor's shared memory, in one pass. */
    private static final double ONE_PASS_BYTES = 128 * 1024;

    /** Each further pass takes an axis this many times longer. */
    private static final double PASS_RADIX = 512;

    /** Strided axes are read in tiles of several lines, so they outgrow shared memory sooner. */
    private static final int TILE_LINES = 4;

    /** Butterflies are mostly additions, while the peak counts fused multiply-adds. */
    private static final double ARITHMETIC_SHARE = 0.5;

    private static final double SETUP_SECONDS = 0.02;
    private static final double LAUNCH_SECONDS = 10e-6;

    private FftPrior() {}

    static Timing of(Fft fft, Strength device) {
        double sweepSeconds = (fft.inputBytes() + fft.outputBytes()) / device.bytesPerSecond();
        double memory = passes(fft) * sweepSeconds;
        double arithmetic = fft.flops() * penalty(fft.factors()) / (ARITHMETIC_SHARE * device.flops(fft.precision()));
        return new Timing(
                SETUP_SECONDS,
                LAUNCH_SECONDS + fft.count() * sweepSeconds,
                LAUNCH_SECONDS + fft.count() * Math.max(memory, arithmetic));
    }

    private static double passes(Fft fft) {
        double passes = 0;
        for (int axis = 0; axis < fft.dims().size(); axis++) {
            long length = fft.dims().get(axis);
            int lines = axis == fft.dims().size() - 1 ? 1 : TILE_LINES;
            double excess = 2.0 * fft.precision().bytes() * length * lines / ONE_PASS_BYTES;
            double extra = excess <= 1 ? 0 : Math.ceil(Math.log(excess) / Math.log(PASS_RADIX));
            passes += length == 1 ? 0 : (1 + extra) * penalty(Factors.of(length));
        }
        return Math.max(passes, 1);
    }

    /** The cost of an axis against a power of two of the same length, as measured with cuFFT on an H100. */
    private static double penalty(Factors factors) {
        return switch (factors) {
            case POWER_OF_TWO -> 1;
            case SMALL, SEVEN -> 1.3;
            case MEDIUM -> 1.9;
            case AWKWARD -> 3.8;
            case LARGE_PRIME -> 6;
        };
    }
}
