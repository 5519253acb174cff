package dev.ridge.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.ridge.api.DeviceName;
import dev.ridge.api.Ending;
import dev.ridge.api.Job;
import dev.ridge.api.JobState;
import dev.ridge.formats.Durations;
import dev.ridge.formats.Words;
import dev.ridge.model.Prediction;
import dev.ridge.workload.BuiltIn;
import dev.ridge.workload.Command;
import dev.ridge.workload.Requirements;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Jobs, for people. */
final class JobText {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss").withZone(ZoneId.systemDefault());

    private JobText() {}

    static String table(List<Job> jobs) {
        Table table = new Table(">ID", "STATE", "JOB", "DEVICE", ">PREDICTED", ">ACTUAL", "NOTE");
        for (Job job : jobs) {
            Job.Attempt attempt =
                    run(job).filter(unused -> job.state() != JobState.QUEUED).orElse(null);
            table.row(
                    job.id(),
                    Words.of(job.state()),
                    Words.cut(requireNonNullElse(job.name(), job.workload().summary()), 44),
                    Table.cell(attempt, JobText::devices),
                    attempt == null ? null : predicted(attempt),
                    attempt == null ? null : Table.cell(attempt.seconds(), Durations::format),
                    Words.cut(note(job, attempt), 70));
        }
        return table.toString();
    }

    /** The job's last attempt; for a split job, all its parts as if they were one. */
    static Optional<Job.Attempt> run(Job job) {
        return job.lastAttempt().map(last -> last.items() == null ? last : together(job.attempts()));
    }

    private static Job.Attempt together(List<Job.Attempt> parts) {
        Job.Attempt first = parts.get(0);
        double predicted = parts.stream()
                .mapToDouble(part -> Durations.seconds(first.startedAt(), part.startedAt()) + part.predictedSeconds())
                .max()
                .orElseThrow();
        Instant end = parts.stream().anyMatch(part -> part.endedAt() == null)
                ? null
                : parts.stream()
                        .map(part -> requireNonNull(part.endedAt()))
                        .max(Comparator.naturalOrder())
                        .orElseThrow();
        List<DeviceName> devices = parts.stream()
                .flatMap(part -> part.devices().stream())
                .distinct()
                .toList();
        return new Job.Attempt(
                first.id(),
                null,
                devices,
                predicted,
                null,
                null,
                first.basis(),
                null,
                first.startedAt(),
                end,
                null,
                null,
                end == null ? null : Durations.seconds(first.startedAt(), end),
                null,
                null);
    }

    private static String requirements(Requirements requires) {
        return Stream.of(
                        Table.cell(requires.gpus(), gpus -> gpus == 0 ? "the CPU" : "a GPU"),
                        Table.cell(requires.minMemoryMib(), mib -> mib + " MiB"),
                        Table.cell(requires.minComputeCapability(), oldest -> "compute capability " + oldest),
                        Boolean.TRUE.equals(requires.ecc()) ? "ECC" : null,
                        Boolean.TRUE.equals(requires.fp64()) ? "FP64" : null,
                        String.join(" or ", requires.models()),
                        String.join(" or ", requires.devices()))
                .filter(words -> words != null && !words.isEmpty())
                .collect(Collectors.joining(", "));
    }

    private static String note(Job job, Job.@Nullable Attempt attempt) {
        if (job.reason() != null || attempt == null) {
            return requireNonNullElse(job.reason(), "");
        }
        if (job.state() == JobState.RUNNING) {
            return (job.progress() == null ? "" : Math.round(100 * job.progress()) + "% ") + "after "
                    + Durations.format(elapsed(attempt));
        }
        return attempt.computeSeconds() == null ? "" : "compute " + Durations.format(attempt.computeSeconds());
    }

    static String details(Job job) {
        Table table = Table.ofDetails()
                .row(
                        "Job",
                        job.id() + (job.name() == null ? "" : " (" + job.name() + ")") + ", submitted by " + job.owner()
                                + " at " + TIME.format(job.submittedAt()))
                .row("Workload", Words.cut(job.workload().summary(), 400))
                .detail("Application", job.workload() instanceof Command command ? application(command) : null)
                .detail("Requires", job.requires().equals(Requirements.NONE) ? null : requirements(job.requires()))
                .detail("Priority", job.priority() == 0 ? null : job.priority())
                .detail("Time limit", Table.cell(job.timeLimitSeconds(), seconds -> Durations.format((double) seconds)))
                .row("State", Words.of(job.state()) + (job.reason() == null ? "" : ": " + job.reason()));
        for (int i = 0; i < job.attempts().size(); i++) {
            table.row(
                    job.attempts().size() == 1 ? "Attempt" : "Attempt " + (i + 1),
                    attempt(job.attempts().get(i)));
        }
        Job.Result result = job.result();
        if (result != null) {
            table.detail("Exit code", result.exitCode())
                    .detail("Checksum", result.checksum())
                    .detail("Norm", result.norm())
                    .detail("Compute", Table.cell(result.computeSeconds(), Durations::format))
                    .detail(
                            "Data",
                            Table.cell(
                                    result.dataSeconds(),
                                    seconds -> Durations.format(seconds)
                                            + (job.workload() instanceof BuiltIn builtIn && builtIn.fileBytes() > 0
                                                    ? " for files and the checksum"
                                                    : " to generate and sum")))
                    .detail("Set-up", Table.cell(result.setupSeconds(), Durations::format))
                    .detail("Chunks", result.chunks())
                    .detail("Output", result.output())
                    .detail(
                            "Warning",
                            result.chunks() != null && result.checksum() == null
                                    ? "the output holds an infinity or a NaN"
                                    : null);
        }
        return table.toString();
    }

    /** One sentence on where the job stands. */
    static String status(Job job) {
        String state = "Job " + job.id() + " "
                + switch (job.state()) {
                    case QUEUED -> "is queued";
                    case RUNNING ->
                        "is running"
                                + run(job).map(attempt -> " on " + devices(attempt)
                                                + (predicted(attempt) == null
                                                        ? ""
                                                        : ", predicted to take " + predicted(attempt)
                                                                + (attempt.predictedSeconds()
                                                                                > requireNonNullElse(
                                                                                                job.timeLimitSeconds(),
                                                                                                Long.MAX_VALUE)
                                                                                        .doubleValue()
                                                                        ? ", which is beyond its time limit"
                                                                        : "")))
                                        .orElse("");
                    case CANCELLED -> "is cancelled";
                    default -> Words.of(job.state());
                };
        String reason = job.state() == JobState.CANCELLED ? null : job.reason();
        return reason == null ? state + "." : state + ": " + reason + (reason.matches(".*[.?]") ? "" : ".");
    }

    static double elapsed(Job.Attempt attempt) {
        return Math.max(0, Durations.seconds(attempt.startedAt(), Instant.now()));
    }

    private static @Nullable String application(Command command) {
        return Table.cell(
                command.application(),
                name -> name
                        + (command.units() == null
                                ? ""
                                : ", "
                                        + BigDecimal.valueOf(command.units())
                                                .stripTrailingZeros()
                                                .toPlainString() + " units"));
    }

    private static String attempt(Job.Attempt attempt) {
        String time = attempt.seconds() == null
                ? "running for " + Durations.format(elapsed(attempt))
                : "took " + Durations.format(attempt.seconds());
        return (attempt.items() == null ? "" : Words.count(attempt.items(), "item") + " on ") + devices(attempt)
                + " from " + TIME.format(attempt.startedAt()) + ", " + time
                + (predicted(attempt) == null ? "" : ", predicted " + predicted(attempt) + grounds(attempt))
                + (attempt.ending() == Ending.LOST || (attempt.items() != null && attempt.reason() != null)
                        ? "; " + Words.of(requireNonNull(attempt.ending())) + ": " + attempt.reason()
                        : "");
    }

    private static String grounds(Job.Attempt attempt) {
        return Stream.of(
                        EstimateText.interval(attempt.lowSeconds(), attempt.highSeconds()),
                        Words.of(attempt.basis()),
                        Table.cell(attempt.limitedBy(), limit -> "limited by " + Words.of(limit)))
                .filter(Objects::nonNull)
                .collect(Collectors.joining(", ", " (", ")"));
    }

    static String time(Instant instant) {
        return TIME.format(instant);
    }

    /** A mere guess is not shown as a prediction. */
    private static @Nullable String predicted(Job.Attempt attempt) {
        return attempt.basis() == Prediction.Basis.GUESS ? null : Durations.format(attempt.predictedSeconds());
    }

    private static String devices(Job.Attempt attempt) {
        return attempt.devices().size() == 1
                ? attempt.devices().get(0).label()
                : Words.count(attempt.devices().size(), "device");
    }
}
