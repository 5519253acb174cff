package dev.ridge.model;

import dev.ridge.fleet.Hardware;
import dev.ridge.fleet.Peaks;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a device delivered when Ridge measured it.
 *
 * @param driver the driver's version then; another version calls for a new calibration
 * @param seconds how long the measuring took
 */
public record Calibration(
        Peaks peaks, List<FftSample> sweep, @Nullable String driver, double seconds) {

    /** Whether this still describes the device, and covers all that it can run. */
    public boolean holdsFor(Hardware hardware) {
        return Objects.equals(driver, hardware.setup().driver())
                && (!sweep.isEmpty() || hardware.fftObstacle().isPresent());
    }
}
