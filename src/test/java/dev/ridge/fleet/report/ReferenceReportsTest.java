package dev.ridge.fleet.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ridge.formats.Csv;
import dev.ridge.formats.TextFile;
import dev.ridge.testing.ReferenceData;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ReferenceReportsTest {
    @ParameterizedTest
    @EnumSource
    void everyFileGivesItsExpectedRows(SavedForm form) throws IOException {
        Path folder = ReferenceData.file("reports");
        Map<String, List<String>> expected = new LinkedHashMap<>();
        for (Csv.Row row : Csv.read("expected.csv", TextFile.read(folder.resolve("expected.csv")), "file", "name")) {
            expected.computeIfAbsent(row.text("file"), unused -> new ArrayList<>())
                    .add(Stream.of("name", "memory_mib", "compute_capability", "ecc", "driver")
                            .map(column -> row.optional(column).orElse(""))
                            .collect(Collectors.joining(",")));
        }
        assertThat(expected).isNotEmpty();
        boolean recased = form == SavedForm.UPPER_CASE || form == SavedForm.LOWER_CASE;
        for (Map.Entry<String, List<String>> file : expected.entrySet()) {
            Report report = form.read(file.getKey(), TextFile.read(folder.resolve(file.getKey())));
            assertThat(report.items().stream().map(ReferenceReportsTest::row))
                    .as(file.getKey())
                    .usingElementComparator(recased ? String.CASE_INSENSITIVE_ORDER : Comparator.<String>naturalOrder())
                    .containsExactlyElementsOf(file.getValue());
        }
    }

    private static String row(ReportedGpu gpu) {
        String ecc = gpu.ecc() == null ? "n/a" : gpu.ecc() ? "on" : "off";
        return Stream.of(gpu.model(), gpu.memoryMib(), gpu.computeCapability(), ecc, gpu.driver())
                .map(value -> Objects.toString(value, ""))
                .collect(Collectors.joining(","));
    }
}
