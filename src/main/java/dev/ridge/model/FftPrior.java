package dev.ridge.model;

import dev.ridge.workload.Factors;
import dev.ridge.workload.Fft;
import java.util.Collections;
import java.util.List;

/**
 * What an FFT costs in practice, from the factors of its lengths. cuFFT transforms one axis after another. Each takes a
 * number of kernels, which pass over memory once each, or as long as its butterflies take on the chip. The constants
 * describe cuFFT 12 on Hopper, rounded; a card enters through its own figures.
 *
 * @param passes its time, in passes over the input and the output
 * @param arithmetic over the customary 5 N log2 N
 */
record FftPrior(double passes, double kernels, double arithmetic) {
    /** The data that a multiprocessor gets through in a second, at one unit of {@link #butterflies}. */
    private static final double BYTES_PER_SM_SECOND = 23e9;

    /** Strided axes are read in tiles of several lines, so they outgrow the chip sooner, and are slower there. */
    private static final int TILE_LINES = 4;

    private static final double STRIDED_WORK = 1.25;

    /** Kernels for lengths other than powers of two hold this many times fewer points. */
    private static final int MIXED_RADIX_LOSS = 4;

    /** A length with a larger prime factor is not transformed in one kernel. */
    private static final int QUICK_PRIME = Factors.MEDIUM.largestPrime();

    /** With a larger prime factor, the length is padded to an easy one and transformed three times (Bluestein). */
    private static final int DIRECT_PRIME = Factors.AWKWARD.largestPrime();

    /** A chip with less room than this gets through fewer bits of a long axis in each pass. */
    private static final double ROOMY_BYTES = 64 * 1024;

    static FftPrior of(Fft fft, boolean oldLibrary, Strength device) {
        double passes = 0;
        double kernels = 0;
        for (int axis = 0; axis < fft.dims().size(); axis++) {
            long length = fft.dims().get(axis);
            boolean strided = axis < fft.dims().size() - 1;
            double launched = length == 1
                    ? 0
                    : kernels(
                            length,
                            strided,
                            device.onChipBytes() / (2 * fft.precision().bytes()),
                            device);
            // A real row is transformed as a complex one, and then unpacked by a kernel that only the simplest plans
            // fuse.
            boolean fused = Long.bitCount(length) == 1 && launched == 1 && !oldLibrary;
            launched += strided || fft.kind() == Fft.Kind.C2C || fused ? 0 : 1;
            double onChip = butterflies(length)
                    * (strided ? STRIDED_WORK : 1)
                    * device.bytesPerSecond()
                    / (device.sms() * BYTES_PER_SM_SECOND);
            passes += Roofline.slower(launched, onChip);
            kernels += launched;
        }
        double arithmetic = fft.factors() == Factors.POWER_OF_TWO ? 1 : fft.factors() == Factors.LARGE_PRIME ? 3 : 1.4;
        // An odd real row cannot be packed into half its length.
        double widening = fft.kind() == Fft.Kind.C2C || fft.rowLength() % 2 == 0 ? 1 : oldLibrary ? 2 : 1.25;
        return new FftPrior(Math.max(1, passes) * widening, Math.max(1, kernels), arithmetic * widening);
    }

    private static double kernels(long length, boolean strided, double pointsOnChip, Strength device) {
        List<Long> primes = Factors.primes(length);
        long largest = Collections.max(primes);
        double room = pointsOnChip / (strided ? TILE_LINES : 1);
        if (largest == 2) {
            return length <= room ? 1 : Math.ceil(bits(length) / (device.onChipBytes() > ROOMY_BYTES ? 11 : 7.5));
        }
        if (largest > DIRECT_PRIME) {
            return length <= pointsOnChip / 7.5 ? 1 : 6.5 + bits(length) / 2;
        }
        boolean single = primes.size() == 1 || (largest <= QUICK_PRIME && length <= room / MIXED_RADIX_LOSS);
        long unusual = primes.stream().filter(prime -> prime > 7).count();
        return (single ? 1 : Math.max(2.5, bits(length) / (strided ? 4.2 : 5))) + 0.4 * Math.max(0, unusual - 1);
    }

    /** The work on each point. A prime with no butterfly of its own costs in proportion to its size. */
    private static double butterflies(long length) {
        List<Long> primes = Factors.primes(length);
        if (Collections.max(primes) > DIRECT_PRIME) {
            return 0.3 * (bits(length) + 1);
        }
        return primes.stream()
                .mapToDouble(prime -> bits(prime) * (prime == 2 ? 0.07 : 0.1) + (prime > 7 ? 0.03 * prime : 0))
                .sum();
    }

    private static double bits(long length) {
        return Math.log((double) length) / Math.log(2);
    }
}
