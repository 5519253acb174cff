package dev.ridge.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.ridge.api.Ending;
import dev.ridge.api.Orders;
import dev.ridge.api.Outcome;
import dev.ridge.fleet.Hardware;
import dev.ridge.host.Children;
import dev.ridge.host.PrivateFiles;
import dev.ridge.host.Threads;
import dev.ridge.workload.Command;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BooleanSupplier;

/** Runs a user's command under {@code supervise.sh}, which outlives the agent, and reads what that leaves behind. */
final class Supervisor {
    private static final Duration GLANCE = Duration.ofMillis(100);
    private static final Duration SWEEP = Duration.ofSeconds(30);
    private static final Cgroups CGROUPS = Cgroups.find();
    private static final String SCRIPT = "supervise.sh";
    /** A job's mark is a limit on file locks of at least this many, which Linux hands down and never enforces. */
    private static final long MARKS = 1_000_000_000_000L;

    private static final int NOT_EXECUTABLE = 126;
    private static final int NOT_FOUND = 127;
    private static final int SIGNALLED = 128;

    private final HeldAttempt attempt;
    private final String marker;

    Supervisor(HeldAttempt attempt, String nodeId) {
        this.attempt = attempt;
        this.marker = marker(nodeId, attempt.assignment());
    }

    /** How the node contains its jobs, in a sentence. */
    static String containment() {
        return CGROUPS.summary();
    }

    /** The value of {@code RIDGE_ATTEMPT}, which every process of the attempt inherits. */
    static String marker(String nodeId, Orders.Assignment assignment) {
        return nodeId + "-" + assignment.attempt();
    }

    Outcome run(Command command, List<Hardware> devices) throws IOException {
        try (InputStream script = requireNonNull(Supervisor.class.getResourceAsStream(SCRIPT))) {
            Files.copy(script, attempt.file(SCRIPT));
        }
        Orders.Assignment assignment = attempt.assignment();
        Owner owner = Owner.of(assignment);
        owner.give(Files.writeString(
                attempt.file("job"),
                LaunchScript.job(
                        command,
                        assignment,
                        devices,
                        marker,
                        owner.account(),
                        attempt.file("script").toAbsolutePath())));
        if (command.script() != null) {
            owner.give(
                    Files.writeString(attempt.file("script"), command.script().text()));
        }
        Optional<Path> cgroup = CGROUPS.make(marker, assignment.cores(), assignment.hostMib());
        if (cgroup.isPresent()) {
            Files.writeString(attempt.file("cgroup"), cgroup.get() + "\n");
        }
        long mark = MARKS
                + Math.floorMod(UUID.nameUUIDFromBytes(marker.getBytes(UTF_8)).getLeastSignificantBits(), MARKS);
        Files.writeString(attempt.file("mark"), mark + "\n");
        Files.writeString(
                attempt.file("launch"), LaunchScript.launch(command, owner.account(), cgroup.orElse(null), mark));
        long limit = attempt.timeLimitSeconds();
        Process supervisor = script("run", Long.toString(limit), Long.toString(Orders.MAX_LOG_BYTES));
        return watch(limit, () -> Children.ended(supervisor, GLANCE));
    }

    /** Follows a command that an earlier agent started. */
    Outcome adopt() throws IOException {
        if (!Files.exists(attempt.file("supervisor"))) {
            return attempt.bare(Ending.LOST, "its agent stopped as the job was starting");
        }
        return watch(-1, () -> {
            Threads.sleep(GLANCE);
            return !supervisorLives();
        });
    }

    private Outcome watch(long limitAtStart, BooleanSupplier endsSoon) throws IOException {
        boolean told = false;
        long limit = limitAtStart;
        while (!endsSoon.getAsBoolean()) {
            if (attempt.stopping() && !told) {
                script("stop", "cancel", Long.toString(attempt.graceSeconds()));
                told = true;
            }
            if (attempt.limitInForce() && attempt.timeLimitSeconds() != limit) {
                limit = attempt.timeLimitSeconds();
                Children.ended(script("limit", Long.toString(limit)), SWEEP);
            }
        }
        Optional<String> exit =
                PrivateFiles.read(attempt.file("exit")).map(String::strip).filter(line -> !line.isEmpty());
        if (exit.isPresent()) {
            return outcome(List.of(exit.get().split(" ", -1)));
        }
        // The session's number may belong to someone else by now, so only the marker can say what is the job's.
        Files.deleteIfExists(attempt.file("session"));
        Children.ended(script("stop", "lost"), SWEEP);
        return attempt.bare(Ending.LOST, "its supervisor was killed, or its node restarted");
    }

    /** A process id may be reused, so the process must also name this attempt. */
    private boolean supervisorLives() {
        try {
            String pid = Files.readString(attempt.file("supervisor")).strip();
            return Children.runsWith(pid, "\0" + marker + "\0");
        } catch (IOException e) {
            return false;
        }
    }

    private Outcome outcome(List<String> exit) {
        int status = Integer.parseInt(exit.get(0));
        double end = Double.parseDouble(exit.get(2));
        double seconds = Math.max(0, end - Double.parseDouble(exit.get(1)));
        Instant endedAt = Instant.ofEpochMilli(Math.round(end * 1000));
        Optional<String> problem = PrivateFiles.read(attempt.file("problem")).filter(text -> !text.isEmpty());
        if (problem.isPresent()) {
            return new Outcome(Ending.FAILED, endedAt, seconds, problem.get(), null);
        }
        if (status != 0 && exit.size() <= 3 && Files.exists(attempt.file("oom"))) {
            return new Outcome(
                    Ending.FAILED,
                    endedAt,
                    seconds,
                    "it used more than the " + attempt.assignment().hostMib() + " MiB of host memory that it reserved",
                    status);
        }
        if (status != 0 && exit.size() <= 3 && KernelImage.missing(attempt)) {
            return new Outcome(
                    Ending.INCOMPATIBLE, endedAt, seconds, "its program has no kernel image for this card", status);
        }
        return switch (exit.size() > 3 ? exit.get(3) : "") {
            case "cancel" -> new Outcome(Ending.CANCELLED, endedAt, seconds, null, status);
            case "time-limit" -> new Outcome(Ending.TIMED_OUT, endedAt, seconds, attempt.overLimit(), status);
            default ->
                new Outcome(
                        status == 0 ? Ending.SUCCEEDED : Ending.FAILED,
                        endedAt,
                        seconds,
                        status == 0 ? null : describe(status),
                        status);
        };
    }

    private static String describe(int status) {
        String usually = switch (status) {
            case NOT_EXECUTABLE -> " (a program is not executable)";
            case NOT_FOUND -> " (a program was not found)";
            default -> status > SIGNALLED && status <= SIGNALLED + 64 ? " (signal " + (status - SIGNALLED) + ")" : "";
        };
        return "it exited with status " + status + usually;
    }

    private Process script(String mode, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of("setsid", "sh", SCRIPT, mode, marker));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(attempt.directory().toFile())
                .redirectInput(new File("/dev/null"))
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment().keySet().removeIf(name -> !LaunchScript.inherited(name));
        return builder.start();
    }
}
