package dev.ridge.cli;

import static java.util.Objects.requireNonNullElse;

import dev.ridge.api.DeviceName;
import dev.ridge.api.Estimate;
import dev.ridge.formats.Durations;
import dev.ridge.formats.Words;
import dev.ridge.model.Prediction;

/** A job weighed against every device, for people. */
final class EstimateText {
    private EstimateText() {}

    static String of(Estimate estimate) {
        Table table = new Table("", "DEVICE", "ID", ">WAIT", ">RUN", ">FINISH", "WHY");
        for (Estimate.Verdict verdict : estimate.items()) {
            table.row(
                    verdict.chosen() ? "*" : "",
                    new DeviceName(verdict.id(), verdict.model(), verdict.node()).label(),
                    DeviceText.shortId(verdict.id()),
                    Table.cell(verdict.waitSeconds(), Durations::format),
                    Table.cell(verdict.runSeconds(), Durations::format),
                    Table.cell(verdict.finishSeconds(), Durations::format),
                    verdict.basis() == null
                            ? "ruled out: it " + verdict.reason()
                            : basis(verdict.basis(), requireNonNullElse(verdict.runs(), 0)));
        }
        String summary = (estimate.decidedAt() == null ? "" : "At the job's start: ") + estimate.summary();
        return estimate.items().isEmpty() ? summary : table + "\n\n" + summary;
    }

    private static String basis(Prediction.Basis basis, int runs) {
        return switch (basis) {
            case GUESS -> "a guess: the application has never finished";
            case CATALOG -> "from rated figures";
            case OTHER_MODELS -> "from runs on other models";
            case CALIBRATION -> "from the calibration";
            case RUNS -> runs == 0 ? "from other finished jobs" : "from " + Words.count(runs, "finished job");
        };
    }
}
