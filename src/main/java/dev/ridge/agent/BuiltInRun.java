package dev.ridge.agent;

import static java.util.Objects.requireNonNullElse;

import dev.ridge.api.Computed;
import dev.ridge.api.Ending;
import dev.ridge.api.FromWorker;
import dev.ridge.api.Outcome;
import dev.ridge.api.ToWorker;
import dev.ridge.client.AgentClient;
import dev.ridge.fleet.Hardware;
import dev.ridge.formats.Durations;
import dev.ridge.formats.Words;
import dev.ridge.model.Tuning;
import dev.ridge.workload.BuiltIn;
import dev.ridge.workload.Part;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One attempt at a built-in workload: its files in, the worker, and its files out. */
final class BuiltInRun {
    private final HeldAttempt attempt;
    private final BuiltIn workload;
    private final Part part;
    private final Transfers transfers;
    private final Instant start = Instant.now();

    BuiltInRun(HeldAttempt attempt, BuiltIn workload, AgentClient server) {
        this.attempt = attempt;
        this.workload = workload;
        part = requireNonNullElse(attempt.assignment().part(), Part.all(workload));
        transfers = new Transfers(server, attempt, this::wanted);
    }

    /** Anything but a success may leave the worker in mid-run. */
    Outcome on(WorkerProcess worker, boolean cold, Hardware device, List<Tuning> tunings) throws IOException {
        attempt.note(workload.summary()
                + (part.items() == workload.items() ? "" : ", items " + part.first() + " to " + (part.end() - 1) + ",")
                + " on " + device.model());
        Optional<SharedOutput> shared = SharedOutput.of(attempt.assignment());
        Owner owner = Owner.of(attempt.assignment());
        Optional<Path> draft = shared.isPresent() ? Optional.of(owner.onFiles(shared.get()::open)) : Optional.empty();
        // The worker has the agent's rights, so another account's files pass through the attempt's directory.
        Path output = draft.filter(any -> owner.account() == null).orElse(attempt.file("result"));
        worker.ask(new ToWorker.Run(
                workload,
                part,
                input(owner),
                workload.output() == null ? null : output.toString(),
                attempt.directory().toString(),
                tunings));
        Computed computed = await(worker);
        if (computed != null && shared.isEmpty() && workload.output() != null) {
            transfers.upload(output, workload, part);
        } else if (computed != null
                && draft.filter(file -> !file.equals(output)).isPresent()
                && wanted()) {
            Transfers.deliver(owner, output, draft.get(), workload, part);
        }
        if (computed == null || (workload.output() != null && !wanted())) {
            return attempt.stopping()
                    ? attempt.bare(Ending.CANCELLED, null)
                    : attempt.bare(Ending.TIMED_OUT, attempt.overLimit());
        }
        if (shared.isPresent()) {
            owner.onFiles(() -> shared.get().done(part));
        }
        return succeeded(computed, cold);
    }

    /** Where the worker finds the input, once it has been put there. */
    private @Nullable String input(Owner owner) throws IOException {
        String input = workload.input();
        if (input == null || (BuiltIn.shared(input) && owner.account() == null)) {
            return input;
        }
        if (BuiltIn.shared(input)) {
            return Transfers.fetch(owner, Path.of(input), attempt.file("input")).toString();
        }
        transfers.download(attempt.file("input"), workload, part);
        return attempt.file("input").toString();
    }

    private Outcome succeeded(Computed computed, boolean cold) {
        attempt.note("checksum " + computed.checksum() + ", norm " + computed.norm() + ", "
                + Words.count(computed.chunks(), "chunk") + ", compute "
                + Durations.format(computed.timing().computeSeconds()));
        Instant end = Instant.now();
        double seconds = Math.max(0, Durations.seconds(start, end));
        return new Outcome(
                Ending.SUCCEEDED,
                end,
                seconds,
                null,
                null,
                workload.fileBytes() == 0 || cold ? computed : computed.withDataUpTo(seconds),
                cold,
                null,
                null);
    }

    private @Nullable Computed await(WorkerProcess worker) {
        while (wanted()) {
            FromWorker message = worker.glance().orElse(null);
            if (message instanceof FromWorker.Advanced advanced) {
                attempt.advance(advanced.fraction());
            } else if (message instanceof FromWorker.Done done) {
                return done.result();
            }
        }
        return null;
    }

    private boolean wanted() {
        return !attempt.stopping()
                && (attempt.timeLimitSeconds() == 0
                        || Duration.between(start, Instant.now()).toSeconds() < attempt.timeLimitSeconds());
    }
}
