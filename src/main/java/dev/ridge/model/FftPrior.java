package dev.ridge.model;

import dev.ridge.workload.Cost;
import dev.ridge.workload.Factors;
import dev.ridge.workload.Fft;

/** What an FFT costs beyond its nominal count of operations and bytes. */
final class FftPrior {
    /** An axis up to this size is transformed within a multiprocessor's shared memory, in one pass. */
    private static final double ONE_PASS_BYTES = 128 * 1024;

    /** Each further pass takes an axis this many times longer. */
    private static final double PASS_RADIX = 512;

    /** Strided axes are read in tiles of several lines, so they outgrow shared memory sooner. */
    private static final int TILE_LINES = 4;

    private FftPrior() {}

    /** The cost as it is in practice: several passes over memory, and more arithmetic for an awkward length. */
    static Cost cost(Fft fft) {
        Cost nominal = fft.cost();
        return new Cost(nominal.flops() * penalty(fft.factors()), nominal.bytes() * passes(fft), nominal.launches());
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
