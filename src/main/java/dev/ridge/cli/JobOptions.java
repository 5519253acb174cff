package dev.ridge.cli;

import static java.util.Objects.requireNonNullElse;

import dev.ridge.api.JobReader;
import dev.ridge.formats.BadInput;
import dev.ridge.workload.Command;
import dev.ridge.workload.JobSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** A job as {@code submit} and {@code estimate} take it. Options win over what a file says. */
final class JobOptions {
    @Spec(Spec.Target.MIXEE)
    CommandSpec command;

    @Parameters(hidden = true)
    List<String> words = new ArrayList<>();

    @Mixin
    WorkloadOptions workloadOptions;

    @Mixin
    FileOptions files;

    @Mixin
    CommandOptions commandOptions;

    @Mixin
    RequirementOptions requirements;

    @Option(names = "--name", order = 40, paramLabel = "NAME", description = "A name for the job in lists.")
    @Nullable
    String name;

    @Option(names = "--priority", order = 41, paramLabel = "N", description = "Higher goes first. Default: 0.")
    @Nullable
    Long priority;

    @Option(
            names = "--time-limit",
            order = 42,
            paramLabel = "TIME",
            description = "Stop the job after this long: 90s, 1h30m or 01:30:00.")
    @Nullable
    Duration timeLimit;

    @Option(
            names = "--rerunnable",
            order = 43,
            negatable = true,
            description = "Whether it may start again if its node loses it. Default: all but commands.")
    @Nullable
    Boolean rerunnable;

    @Option(
            names = "--split",
            order = 44,
            description = "fft, debayer: share the items among devices, so that it ends sooner.")
    boolean split;

    JobSpec spec() {
        JobSpec base = base();
        if (commandOptions.given() && !(base.workload() instanceof Command)) {
            throw new BadInput("--application, --units, --workdir and --env go only with a command.");
        }
        return new JobSpec(
                name != null ? name : base.name(),
                base.workload() instanceof Command program ? commandOptions.applyTo(program) : base.workload(),
                requirements.applyTo(base.requires()),
                requireNonNullElse(priority, base.priority()),
                timeLimit != null ? Long.valueOf(timeLimit.toSeconds()) : base.timeLimitSeconds(),
                requireNonNullElse(rerunnable, base.rerunnable()),
                split || base.split());
    }

    private JobSpec base() {
        List<String> typed = command.commandLine().getParseResult().originalArgs();
        boolean program = typed.contains("--") && typed.size() - typed.indexOf("--") - 1 == words.size();
        if (words.isEmpty() || (!program && words.size() > 1)) {
            throw new BadInput(
                    "Give one job: a workload such as `fft --dims 256x256`, a JSON or YAML file, or `-- COMMAND`, with the two dashes.");
        }
        String first = words.get(0);
        if (program) {
            if (!workloadOptions.fields().isEmpty() || files.input != null || files.output != null) {
                throw new BadInput(
                        "Options such as --dims, --input and --output go only with a built-in workload. A command's own follow the two dashes.");
            }
            return JobSpec.of(null, Command.withDefaults(words, null, null, null, null));
        }
        if (WorkloadOptions.TYPES.contains(first)) {
            return read(JobReader.ofWorkload(workloadOptions.fields().put("type", first)));
        }
        return JobFile.read(first, reader -> {
            reader.workload().setAll(workloadOptions.fields());
            return read(workloadOptions.fields().isEmpty() ? reader : reader.withText());
        });
    }

    private JobSpec read(JobReader reader) {
        files.applyTo(reader.workload());
        return reader.read(files::find);
    }
}
