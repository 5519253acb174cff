package dev.ridge.server.dispatch;

import dev.ridge.api.Ending;
import dev.ridge.api.Incompatibility;
import dev.ridge.api.Orders;
import dev.ridge.api.Outcome;
import dev.ridge.fleet.Device;
import dev.ridge.fleet.Fault;
import dev.ridge.fleet.Occupancy;
import dev.ridge.fleet.Streaks;
import dev.ridge.server.devices.KnownDevice;
import dev.ridge.server.devices.Upkeep;
import dev.ridge.server.jobs.Lifecycle;
import dev.ridge.server.jobs.LiveAttempt;
import dev.ridge.server.models.Incompatibilities;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Takes an agent's word on an attempt, and asks whom a failure points at: the job, its program's build, or the card. */
@ApplicationScoped
class Inquest {
    private final Dispatcher dispatcher;
    private final Lifecycle lifecycle;
    private final Attempts attempts;
    private final Triage triage;
    private final Upkeep upkeep;
    private final Incompatibilities incompatibilities;

    Inquest(
            Attempts attempts,
            Triage triage,
            Upkeep upkeep,
            Incompatibilities incompatibilities,
            Dispatcher dispatcher,
            Lifecycle lifecycle) {
        this.dispatcher = dispatcher;
        this.lifecycle = lifecycle;
        this.attempts = attempts;
        this.triage = triage;
        this.upkeep = upkeep;
        this.incompatibilities = incompatibilities;
    }

    Orders.Settlement report(String nodeId, long attemptId, Outcome outcome, boolean published) {
        lifecycle.expectEnd(attemptId);
        return dispatcher.routine(Dispatcher.atOnce(board -> judge(board, nodeId, attemptId, outcome, published)));
    }

    private Orders.Settlement judge(Board board, String nodeId, long attemptId, Outcome outcome, boolean published) {
        LiveAttempt attempt = board.live(nodeId, attemptId).orElse(null);
        Device card = attempt == null
                ? null
                : board.device(attempt.deviceId())
                        .map(KnownDevice::device)
                        .filter(Device::gpu)
                        .orElse(null);
        if (attempt == null || card == null) {
            return attempts.report(
                    board,
                    nodeId,
                    attemptId,
                    outcome.ending() == Ending.INCOMPATIBLE
                            ? outcome.as(Ending.FAILED, "it exited with status " + outcome.exitCode())
                            : outcome,
                    published);
        }
        String application = attempt.task().demand().work().topic();
        Set<String> excluded = board.misfits().of(application);
        if (outcome.ending() == Ending.INCOMPATIBLE && !excluded.contains(card.architecture())) {
            incompatibilities.add(
                    new Incompatibility(application, card.architecture(), attempt.job(), Dispatcher.now()));
            board.exclude(
                    application,
                    Stream.concat(excluded.stream(), Stream.of(card.architecture()))
                            .collect(Collectors.toSet()));
        } else if (outcome.ending() == Ending.SUCCEEDED && excluded.contains(card.architecture())) {
            incompatibilities.forget(application);
            board.exclude(application, Set.of());
        }
        Orders.Settlement settlement = attempts.report(board, nodeId, attemptId, outcome, published);
        if (outcome.ending() == Ending.SUCCEEDED) {
            attempt.deviceIds().forEach(id -> board.streaks().succeeded(id, application, Dispatcher.now()));
        } else if (outcome.ending() == Ending.FAILED
                && !attempt.stopping()
                && attempt.deviceIds().size() == 1) {
            failed(board, attempt, card, application);
        }
        return settlement;
    }

    private void failed(Board board, LiveAttempt attempt, Device card, String application) {
        Streaks.Verdict verdict = board.streaks()
                .failed(
                        card.id(),
                        application,
                        attempt.startedAt(),
                        Dispatcher.now(),
                        () -> board.live().all().stream()
                                .filter(other -> !other.assignment().shared())
                                .map(other -> new Streaks.Running(
                                        other.deviceId(),
                                        other.task().demand().work().topic(),
                                        other.startedAt())));
        verdict.cleared().stream()
                .flatMap(id -> board.device(id).stream())
                .filter(known -> known.care().quarantine() != null
                        && known.care().quarantine().kind() == Fault.Kind.FAILING_JOBS)
                .forEach(known -> triage.follow(board, () -> upkeep.release(known.id())));
        if (verdict.blamed()) {
            triage.follow(
                    board,
                    () -> upkeep.quarantine(
                            card.id(),
                            new Fault(
                                    Fault.Kind.FAILING_JOBS,
                                    "jobs",
                                    verdict.inARow() + " jobs in a row failed on it, the last of them job "
                                            + attempt.job() + ", while like jobs did well on other cards.")));
        } else if (verdict.inARow() == Streaks.WORTH_A_TEST
                && card.hardware().runsKernels()
                && card.occupancy().equals(Occupancy.NONE)) {
            // With others on the card, a test could fail for want of memory.
            board.device(card.id()).ifPresent(known -> triage.test(board, known));
        }
    }
}
