package dev.ridge.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.ridge.formats.Numbers;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;

/** A sweep as a table and as CSV. */
final class ShmooText {
    private ShmooText() {}

    static String table(List<Shmoo.Point> points) {
        Table table = new Table("DEVICE", "PRECISION", ">SIZE", ">JOB", ">GFLOP/S", ">GB/S", ">OF ROOFLINE", "");
        for (Shmoo.Point point : points) {
            String share = point.gflops() == null || point.roofGflops() == null
                    ? null
                    : Math.round(100 * point.gflops() / point.roofGflops()) + "%";
            table.row(
                    point.device().label(),
                    point.precision(),
                    point.label(),
                    point.job(),
                    Table.cell(point.gflops(), Numbers::brief),
                    Table.cell(point.gbs(), Numbers::brief),
                    share,
                    requireNonNullElse(point.reason(), ""));
        }
        return table.toString();
    }

    static void writeCsv(String type, List<Shmoo.Point> points, Path file) throws IOException {
        try (CSVPrinter out =
                CSVFormat.DEFAULT.builder().setRecordSeparator('\n').get().print(file, UTF_8)) {
            out.printRecord(
                    "workload",
                    "device",
                    "model",
                    "node",
                    "precision",
                    "shape",
                    "size",
                    "job",
                    "compute_seconds",
                    "gflops",
                    "gbs",
                    "roof_gflops",
                    "reason");
            for (Shmoo.Point point : points) {
                out.printRecord(
                        type,
                        point.device().id(),
                        point.device().model(),
                        point.device().node(),
                        point.precision(),
                        point.label(),
                        point.size(),
                        point.job(),
                        point.computeSeconds(),
                        point.gflops(),
                        point.gbs(),
                        point.roofGflops(),
                        point.reason());
            }
        }
    }
}
