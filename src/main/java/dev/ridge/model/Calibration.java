package dev.ridge.model;

import dev.ridge.fleet.Hardware;
import dev.ridge.fleet.Peaks;
import dev.ridge.workload.Fft;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a device delivered when Ridge measured it.
 *
 * @param tunings the best block shape of each kernel, on this device under this driver
 * @param driver the driver's version then; another version calls for a new calibration
 * @param seconds how long the measuring took
 */
public record Calibration(
        Peaks peaks,
        List<Sample> sweep,
        List<Tuning> tunings,
        @Nullable String driver,
        double seconds) {

    /** Whether this still describes the device, and covers all that it can run. */
    public boolean holdsFor(Hardware hardware) {
        return Objects.equals(driver, hardware.setup().driver())
                && (sweep.stream().anyMatch(sample -> sample.workload() instanceof Fft)
                        || hardware.fftObstacle().isPresent());
    }
}
