package dev.ridge.api;

import static java.util.Objects.requireNonNullElse;

import dev.ridge.fleet.Hardware;
import dev.ridge.fleet.Stamp;
import dev.ridge.model.Calibration;
import dev.ridge.model.Tuning;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** All that a node has. It replaces the node's last report, so sending it twice does no harm. */
public record NodeReport(
        String name,
        List<DeviceReport> devices,
        @Nullable Long cpus,
        @Nullable Long memoryMib,
        List<String> labels) {
    public NodeReport {
        labels = requireNonNullElse(labels, List.of());
    }

    /**
     * One device.
     *
     * @param calibration present if the device has been measured since the agent started
     * @param problem why measuring it failed
     * @param stamp its set-up at present
     */
    public record DeviceReport(
            Hardware hardware,
            boolean ready,
            @Nullable Calibration calibration,
            @Nullable String problem,
            @Nullable Stamp stamp) {}

    /** The server's answer: the block shapes of each device for which it holds a calibration that is still good. */
    public record Calibrated(Map<String, List<Tuning>> calibrated) {}
}
