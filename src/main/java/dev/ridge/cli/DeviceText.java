package dev.ridge.cli;

import dev.ridge.api.DeviceInfo;
import dev.ridge.fleet.Figure;
import dev.ridge.fleet.Hardware;
import dev.ridge.formats.Durations;
import dev.ridge.formats.Numbers;
import dev.ridge.formats.Sizes;
import dev.ridge.formats.Words;
import dev.ridge.model.Calibration;
import dev.ridge.model.Sample;
import dev.ridge.model.Tuning;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Devices, for people. */
final class DeviceText {
    private DeviceText() {}

    /** A UUID by its first group, and any other id with a little of its node's. {@code ridge device} takes either. */
    static String shortId(String id) {
        return id.replaceAll("^(GPU-\\w{8})-[\\w-]+$", "$1").replaceAll("^(\\w{4})\\w{8}:", "$1:");
    }

    static String table(List<DeviceInfo> devices) {
        Table table = new Table(
                "ID",
                "NODE",
                "MODEL",
                "STATE",
                ">MEMORY",
                ">CC",
                "ECC",
                ">GB/S",
                ">FP32 GFLOP/S",
                ">FP64 GFLOP/S",
                "SPEEDS");
        List<String> notes = new ArrayList<>();
        for (DeviceInfo device : devices) {
            table.row(
                    shortId(device.id()),
                    device.node(),
                    device.model(),
                    state(device),
                    Table.cell(device.memoryMib(), mib -> Sizes.format(mib * Sizes.MIB)),
                    device.computeCapability(),
                    Table.cell(device.ecc(), DeviceText::onOrOff),
                    Table.cell(device.bandwidthGbs(), Numbers::brief),
                    Table.cell(device.fp32Gflops(), Numbers::brief),
                    Table.cell(device.fp64Gflops(), Numbers::brief),
                    Table.cell(device.sources().get("bandwidthGbs"), Words::of));
            device.notes().forEach(note -> notes.add(shortId(device.id()) + ": " + note));
        }
        return table + (notes.isEmpty() ? "" : "\n\n" + String.join("\n", notes));
    }

    static String details(DeviceInfo device) {
        Table table = new Table("", "", "");
        Map<String, Figure.Source> sources = new HashMap<>(device.sources());
        // The system tells a CPU's figures, and to call that a driver would mislead.
        sources.values().removeIf(source -> source == Figure.Source.DRIVER && device.kind() == Hardware.Kind.CPU);
        Figures figures = new Figures(table, sources);
        figures.add("Device", "", device.model() + " on " + device.node());
        figures.add("Id", "", device.id());
        figures.add("Data sheet", "", device.card());
        figures.add("Labels", "", device.labels().isEmpty() ? null : String.join(", ", device.labels()));
        figures.add("State", "", state(device));
        figures.add("Memory", "memoryMib", Table.cell(device.memoryMib(), mib -> mib + " MiB"));
        figures.add("ECC", "ecc", Table.cell(device.ecc(), DeviceText::onOrOff));
        figures.add("Compute capability", "computeCapability", device.computeCapability());
        figures.add(device.kind() == Hardware.Kind.CPU ? "Threads" : "Multiprocessors", "sms", device.sms());
        figures.add("FP64 to FP32", "fp64Ratio", Table.cell(device.fp64Ratio(), ratio -> "1:" + ratio));
        figures.add("Highest clock", "", Table.cell(device.clockMhz(), mhz -> mhz + " MHz"));
        figures.add("Memory clock", "", Table.cell(device.memoryClockMhz(), mhz -> mhz + " MHz"));
        figures.add("Power limit", "", in(device.powerLimitWatts(), "W"));
        figures.add("Driver", "", device.driver());
        figures.add("cuFFT", "", device.cufft());
        figures.add("Rated bandwidth", "ratedBandwidthGbs", in(device.ratedBandwidthGbs(), "GB/s"));
        figures.add(
                "Bandwidth", "bandwidthGbs", device.calibration() == null ? null : in(device.bandwidthGbs(), "GB/s"));
        figures.add("FP32", "fp32Gflops", in(device.fp32Gflops(), "GFLOP/s"));
        figures.add("FP64", "fp64Gflops", in(device.fp64Gflops(), "GFLOP/s"));
        Calibration calibration = device.calibration();
        if (calibration != null) {
            figures.add("Host to device", "bandwidthGbs", in(calibration.peaks().hostToDeviceGbs(), "GB/s"));
            figures.add("Device to host", "bandwidthGbs", in(calibration.peaks().deviceToHostGbs(), "GB/s"));
            figures.add("Launch latency", "bandwidthGbs", in(calibration.peaks().launchMicros(), "us"));
            figures.add("Calibrated in", "", Durations.format(calibration.seconds()));
        }
        String sweep = calibration == null || calibration.sweep().isEmpty() ? "" : "\n\n" + sweep(calibration.sweep());
        String tunings =
                calibration == null || calibration.tunings().isEmpty() ? "" : "\n\n" + tunings(calibration.tunings());
        return table
                + tunings
                + sweep
                + device.notes().stream().map(note -> "\n\n" + note).collect(Collectors.joining());
    }

    /** Rows of a name, a value and the source of the figure called {@code field}. Unknown values get no row. */
    private record Figures(Table table, Map<String, Figure.Source> sources) {
        void add(String name, String field, @Nullable Object value) {
            if (value != null) {
                table.row(name, value, sources.containsKey(field) ? Words.of(sources.get(field)) : "");
            }
        }
    }

    private static String tunings(List<Tuning> tunings) {
        Table table = new Table("KERNEL", "BEST BLOCK", ">GAIN", "OVER");
        tunings.forEach(tuning -> table.row(
                tuning.kernel(), tuning.best(), "+" + Math.round(100 * (tuning.gain() - 1)) + "%", tuning.usual()));
        return table.toString();
    }

    private static String sweep(List<Sample> samples) {
        Table table = new Table("CALIBRATION RUN", ">MICROSECONDS EACH", ">GFLOP/S");
        for (Sample sample : samples) {
            double each = sample.secondsEach();
            table.row(
                    sample.workload().summary(),
                    Numbers.brief(each * 1e6),
                    Numbers.brief(sample.workload().cost().flops() / each / 1e9));
        }
        return table.toString();
    }

    private static String state(DeviceInfo device) {
        return Words.of(device.state()) + (device.job() == null ? "" : ", job " + device.job());
    }

    private static @Nullable String in(@Nullable Double value, String unit) {
        return Table.cell(value, known -> Numbers.brief(known) + " " + unit);
    }

    private static String onOrOff(boolean on) {
        return on ? "on" : "off";
    }
}
