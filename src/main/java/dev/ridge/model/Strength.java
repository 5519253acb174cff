package dev.ridge.model;

import dev.ridge.fleet.Device;
import dev.ridge.workload.Precision;

/** What a device can be expected to deliver, whether or not it has been measured. */
public record Strength(double bytesPerSecond, double fp32Flops, double fp64Flops) {

    /** Cards copy at 70 to 90% of their rated bandwidth. */
    private static final double DELIVERED_SHARE = 0.8;

    /** Stand-ins for a device of which nothing is known: a modest card, and a modest CPU. */
    private static final Strength SOME_GPU = new Strength(300e9, 6e12, 0.2e12);

    private static final Strength SOME_CPU = new Strength(15e9, 20e9, 20e9);

    public static Strength of(Device device) {
        Strength fallback = device.gpu() ? SOME_GPU : SOME_CPU;
        double share = device.peaks() == null ? DELIVERED_SHARE : 1;
        return new Strength(
                device.bandwidthGbs().map(gbs -> gbs.value() * 1e9 * share).orElse(fallback.bytesPerSecond),
                device.fp32Gflops().map(rate -> rate.value() * 1e9).orElse(fallback.fp32Flops),
                device.fp64Gflops().map(rate -> rate.value() * 1e9).orElse(fallback.fp64Flops));
    }

    double flops(Precision precision) {
        return precision == Precision.FP32 ? fp32Flops : fp64Flops;
    }

    /** One number for a program that may be limited by bandwidth or by arithmetic: 1 for a modest card. */
    public double overall() {
        return Math.sqrt(bytesPerSecond / SOME_GPU.bytesPerSecond * fp32Flops / SOME_GPU.fp32Flops);
    }
}
