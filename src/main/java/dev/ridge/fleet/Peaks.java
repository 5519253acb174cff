package dev.ridge.fleet;

import org.jspecify.annotations.Nullable;

/** The most that a device delivered in calibration. A CPU has no transfers or launches. */
public record Peaks(
        double copyGbs,
        double fp32Gflops,
        double fp64Gflops,
        @Nullable Double hostToDeviceGbs,
        @Nullable Double deviceToHostGbs,
        @Nullable Double launchMicros) {}
