package dev.ridge.fleet.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ridge.formats.BadInput;
import dev.ridge.formats.TextFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ReportLimitsTest {
    private static final List<String> SPLINTERS = List.of(
            "\n",
            ",",
            ";",
            "\t",
            "|",
            "\"",
            ":",
            "<",
            ">",
            "&",
            "[",
            "]",
            "(",
            "...",
            "-",
            "0",
            "99999999999999999999",
            "1e999",
            "N/A",
            "ERR!",
            "\0",
            "\uD83D",
            "İ",
            "n1: ",
            " MiB");

    @ParameterizedTest
    @MethodSource("dev.ridge.fleet.report.Samples#names")
    void damagedReportsGiveResultsOrClearRefusals(String sample) {
        Random random = new Random(sample.hashCode());
        String clean = Samples.text(sample);
        int results = 0;
        for (int round = 0; round < 400; round++) {
            String text = damage(clean, random);
            try {
                Report report = Reports.read("f", text);
                assertThat(report.items())
                        .as(text)
                        .isNotEmpty()
                        .allMatch(gpu -> !gpu.model().isBlank() && (gpu.memoryMib() == null || gpu.memoryMib() > 0));
                assertThat(report.warnings()).as(text).allMatch(warning -> warning.startsWith("f, line "));
                results++;
            } catch (BadInput e) {
                assertThat(e.getMessage())
                        .as(text)
                        .matches("(?s)f is empty|f, line \\d+: .{10,1000}")
                        .doesNotContain("Exception");
            }
        }
        assertThat(results).isGreaterThan(10);
    }

    @ParameterizedTest
    @MethodSource("dev.ridge.fleet.report.Samples#names")
    @Timeout(60)
    void longRunsInALineDoNotStallOrOverflow(String sample) {
        Random random = new Random(sample.hashCode());
        String clean = Samples.text(sample);
        for (String run : List.of(" ", "1", "1,", "a", "<a>", "[1", "(UUID:", "| ", "1.000")) {
            String text = new StringBuilder(clean)
                    .insert(random.nextInt(clean.length()), run.repeat(100_000))
                    .toString();
            try {
                assertThat(Reports.read("f", text).items())
                        .allMatch(gpu -> gpu.model().length() <= 100);
            } catch (BadInput e) {
                assertThat(e.getMessage()).startsWith("f, line ").hasSizeLessThan(1000);
            }
        }
    }

    @Test
    void anExternalEntityIsNeverLoaded(@TempDir Path folder) throws IOException {
        Path secret = Files.writeString(folder.resolve("secret.txt"), "Tesla Secret");
        String xml = "<!DOCTYPE nvidia_smi_log [<!ENTITY name SYSTEM \"" + secret.toUri() + "\">]>\n"
                + "<nvidia_smi_log><gpu><product_name>&name;</product_name></gpu></nvidia_smi_log>";

        assertThatThrownBy(() -> Reports.read("f", xml))
                .isInstanceOf(BadInput.class)
                .hasMessageStartingWith("f, line 2: the XML is not well formed")
                .hasMessageNotContaining("Secret");
    }

    @Test
    void aDtdIsNeverLoaded(@TempDir Path folder) throws IOException {
        Path dtd = Files.writeString(folder.resolve("smi.dtd"), "<!ATTLIST gpu id CDATA \"0000:01:00.0\">");
        String xml = "<!DOCTYPE nvidia_smi_log SYSTEM \"" + dtd.toUri() + "\">"
                + "<nvidia_smi_log><gpu><product_name>Tesla T4</product_name></gpu></nvidia_smi_log>";

        assertThat(Samples.known(Reports.read("f", xml))).containsExactly("Tesla T4");
    }

    @Test
    void aFileOverTheLimitIsRefused(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("huge.txt");
        try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
            sparse.setLength(Report.MAX_BYTES + 1L);
        }
        assertThatThrownBy(() -> TextFile.read(file, Report.MAX_BYTES))
                .isInstanceOf(BadInput.class)
                .hasMessage(file + " is larger than 64 MiB");
    }

    @Test
    void aStreamIsReadUpToTheLimit() throws IOException {
        byte[] bytes = "12345".getBytes(UTF_8);
        assertThat(TextFile.read(new ByteArrayInputStream(bytes), "it", 5)).isEqualTo("12345");
        assertThatThrownBy(() -> TextFile.read(new ByteArrayInputStream(bytes), "it", 4))
                .hasMessage("it is larger than 4 bytes");
    }

    @Test
    void warningsAreCapped() {
        Report report = Reports.read("f", "model,memory\n" + "T4,lots\n".repeat(150));
        assertThat(report.items()).hasSize(150);
        assertThat(report.warnings()).hasSize(101).endsWith("f has 50 more problems");
    }

    private static String damage(String clean, Random random) {
        StringBuilder text = new StringBuilder(clean);
        for (int edits = 1 + random.nextInt(4); edits > 0 && !text.isEmpty(); edits--) {
            int from = random.nextInt(text.length());
            int to = Math.min(text.length(), from + random.nextInt(40));
            switch (random.nextInt(5)) {
                case 0 -> text.delete(from, to);
                case 1 -> text.insert(random.nextInt(text.length()), text.substring(from, to));
                case 2 -> text.setCharAt(from, (char) random.nextInt(256));
                case 3 -> text.setLength(from);
                default -> text.insert(from, SPLINTERS.get(random.nextInt(SPLINTERS.size())));
            }
        }
        return text.toString();
    }
}
