package dev.ridge.fleet.report;

import dev.ridge.formats.TextFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The small reports under {@code src/test/resources/reports}. */
final class Samples {
    private static final Path FOLDER = Path.of("src/test/resources/reports");

    private Samples() {}

    static List<String> names() throws IOException {
        try (Stream<Path> files = Files.list(FOLDER)) {
            return files.map(file -> file.getFileName().toString()).sorted().toList();
        }
    }

    static String text(String name) {
        return TextFile.read(FOLDER.resolve(name));
    }

    static Report read(String name) {
        return Reports.read(name, text(name));
    }

    /** Each GPU as the values that are known of it, in the order of the record's components. */
    static List<String> known(Report report) {
        return report.items().stream()
                .map(gpu -> Stream.of(
                                gpu.node(),
                                gpu.model(),
                                gpu.pciAddress(),
                                gpu.board(),
                                gpu.memoryMib(),
                                gpu.computeCapability(),
                                labelled("ecc", gpu.ecc()),
                                gpu.driver(),
                                gpu.sms(),
                                gpu.clockMhz(),
                                gpu.memoryClockMhz(),
                                gpu.memoryBusBits(),
                                gpu.powerLimitWatts(),
                                labelled("display", gpu.displayActive()),
                                gpu.hostToDeviceGbs(),
                                gpu.deviceToHostGbs(),
                                gpu.copyGbs())
                        .filter(Objects::nonNull)
                        .map(String::valueOf)
                        .collect(Collectors.joining("|")))
                .toList();
    }

    private static @Nullable String labelled(String name, @Nullable Boolean on) {
        return on == null ? null : (on ? "" : "no ") + name;
    }
}
