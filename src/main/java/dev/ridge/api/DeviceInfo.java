package dev.ridge.api;

import dev.ridge.fleet.ComputeCapability;
import dev.ridge.fleet.Device;
import dev.ridge.fleet.DeviceState;
import dev.ridge.fleet.Figure;
import dev.ridge.fleet.Hardware;
import dev.ridge.model.Calibration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A device of the fleet. A figure that is not known is absent.
 *
 * @param card the catalog's card that it is taken for
 * @param labels those of its node
 * @param job the job that it runs now
 * @param sources where each figure came from, by the figure's name
 * @param notes what keeps the device from running all that it might
 */
public record DeviceInfo(
        String id,
        String node,
        Hardware.Kind kind,
        String model,
        @Nullable String card,
        List<String> labels,
        DeviceState state,
        @Nullable Long job,
        @Nullable Long memoryMib,
        @Nullable String computeCapability,
        @Nullable Boolean ecc,
        @Nullable Integer sms,
        @Nullable Integer fp64Ratio,
        @Nullable Double ratedBandwidthGbs,
        @Nullable Double bandwidthGbs,
        @Nullable Double fp32Gflops,
        @Nullable Double fp64Gflops,
        @Nullable Integer clockMhz,
        @Nullable Integer memoryClockMhz,
        @Nullable Double powerLimitWatts,
        @Nullable String driver,
        @Nullable String cufft,
        Map<String, Figure.Source> sources,
        @Nullable Calibration calibration,
        List<String> notes) {

    /** The whole fleet. */
    public record DeviceList(List<DeviceInfo> items) {}

    public static DeviceInfo of(
            Device device, @Nullable Long job, @Nullable Calibration calibration, List<String> notes) {
        Hardware hardware = device.hardware();
        Map<String, Figure.Source> sources = new TreeMap<>();
        ComputeCapability capability = value("computeCapability", device.computeCapability(), sources);
        return new DeviceInfo(
                device.id(),
                device.node(),
                hardware.kind(),
                device.model(),
                device.card() == null ? null : device.card().name(),
                device.host().labels(),
                device.state(),
                job,
                value("memoryMib", device.memoryMib(), sources),
                capability == null ? null : capability.toString(),
                value("ecc", device.ecc(), sources),
                value("sms", device.sms(), sources),
                value("fp64Ratio", device.fp64Ratio(), sources),
                value("ratedBandwidthGbs", device.ratedBandwidthGbs(), sources),
                value("bandwidthGbs", device.bandwidthGbs(), sources),
                value("fp32Gflops", device.fp32Gflops(), sources),
                value("fp64Gflops", device.fp64Gflops(), sources),
                hardware.chip().clockMhz(),
                hardware.memory().clockMhz(),
                hardware.chip().powerLimitWatts(),
                hardware.setup().driver(),
                hardware.setup().cufft(),
                sources,
                calibration,
                notes);
    }

    private static <T> @Nullable T value(String name, Optional<Figure<T>> figure, Map<String, Figure.Source> sources) {
        figure.ifPresent(known -> sources.put(name, known.source()));
        return figure.map(Figure::value).orElse(null);
    }
}
