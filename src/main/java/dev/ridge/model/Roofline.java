package dev.ridge.model;

import dev.ridge.workload.BuiltIn;
import dev.ridge.workload.Cost;
import dev.ridge.workload.Fft;

/** A built-in job's times from a device's peaks alone: its memory traffic or its arithmetic, whichever takes longer. */
final class Roofline {
    /** Real code is not all fused multiply-adds, as the peak is. */
    private static final double ARITHMETIC_SHARE = 0.5;

    private static final double SETUP_SECONDS = 0.02;
    private static final double LAUNCH_SECONDS = 3e-6;

    private Roofline() {}

    static Timing of(BuiltIn workload, Strength device) {
        Cost cost = workload instanceof Fft fft ? FftPrior.cost(fft) : workload.cost();
        double each = Math.max(
                cost.bytes() / device.bytesPerSecond(),
                cost.flops() / (ARITHMETIC_SHARE * device.flops(workload.precision())));
        return new Timing(
                SETUP_SECONDS,
                LAUNCH_SECONDS + workload.items() * (workload.itemBytes() / device.bytesPerSecond()),
                LAUNCH_SECONDS + workload.amount() * (each + cost.launches() * LAUNCH_SECONDS));
    }
}
