package dev.ridge.server.dispatch;

import dev.ridge.api.Ending;
import dev.ridge.api.Orders;
import dev.ridge.api.Outcome;
import dev.ridge.fleet.Device;
import dev.ridge.fleet.DeviceState;
import dev.ridge.formats.Words;
import dev.ridge.placement.Plan;
import dev.ridge.server.devices.KnownDevice;
import dev.ridge.server.jobs.Lifecycle;
import dev.ridge.server.jobs.LiveAttempt;
import dev.ridge.server.web.Watches;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.List;

/** Starts, stops and ends attempts: first in the database, then on the board, and then it wakes whoever waits. */
@ApplicationScoped
public class Attempts {
    private final Lifecycle lifecycle;
    private final Watches watches;
    private final MeterRegistry meters;
    private final Learning learning;

    Attempts(Lifecycle lifecycle, Watches watches, MeterRegistry meters, Learning learning) {
        this.learning = learning;
        this.lifecycle = lifecycle;
        this.watches = watches;
        this.meters = meters;
    }

    /** Returns false if the database knew better than the board, and some task was not there to start. */
    boolean carryOut(Board board, Plan plan) {
        List<LiveAttempt> started = plan.starts().isEmpty()
                ? List.of()
                : lifecycle.start(
                        plan.starts(),
                        device -> board.device(device.id()).orElseThrow().nodeId(),
                        Dispatcher.now());
        for (LiveAttempt attempt : started) {
            board.running(attempt);
            watches.changed(new Watches.OfNode(attempt.nodeId()));
        }
        if (plan.split() != null) {
            adopt(board, lifecycle.split(plan.split(), Dispatcher.now()));
        }
        return started.size() == plan.starts().size();
    }

    /** A running job holds its device until its agent has seen it end, unless that agent is away. */
    public void cancel(Board board, long job) {
        adopt(board, lifecycle.cancel(job));
        for (LiveAttempt attempt : board.liveOf(job)) {
            if (board.device(attempt.deviceId())
                    .map(known -> known.device().state() == DeviceState.OFFLINE)
                    .orElse(true)) {
                giveUp(board, attempt);
            }
        }
    }

    /** Ends an attempt without word from its node, which is told to stop it if it comes back. */
    void giveUp(Board board, LiveAttempt attempt) {
        end(
                board,
                attempt,
                Outcome.bare(
                        attempt.stopping() ? Ending.CANCELLED : Ending.LOST,
                        attempt.startedAt(),
                        Dispatcher.now(),
                        "its node went offline"));
    }

    /** An agent's word on an attempt. A job with a shared output does not end until that output has its name. */
    Orders.Settlement report(Board board, String nodeId, long attemptId, Outcome outcome, boolean published) {
        LiveAttempt attempt = board.live(nodeId, attemptId).orElse(null);
        if (attempt == null) {
            return new Orders.Settlement(false, lifecycle.jobHasEnded(attemptId));
        }
        boolean shared = attempt.assignment().sharedOutput().isPresent();
        if (shared && !published && outcome.ending() == Ending.SUCCEEDED && lifecycle.last(attempt)) {
            return new Orders.Settlement(true, false);
        }
        return new Orders.Settlement(false, end(board, attempt, outcome).ended());
    }

    private Lifecycle.Standing end(Board board, LiveAttempt attempt, Outcome outcome) {
        Device device =
                board.device(attempt.deviceId()).map(KnownDevice::device).orElse(null);
        Lifecycle.Aftermath aftermath = lifecycle.end(attempt, device, outcome, board::placeableNow);
        board.ended(attempt);
        aftermath.lesson().ifPresent(lesson -> learning.fromJob(board, lesson));
        board.errands().on(attempt.deviceId()).ifPresent(due -> watches.changed(new Watches.OfNode(due.nodeId())));
        meters.counter("ridge.attempts", "ending", Words.of(outcome.ending())).increment();
        if (outcome.ending() == Ending.SUCCEEDED) {
            meters.summary("ridge.actual.over.predicted").record(outcome.seconds() / attempt.predictedSeconds());
        }
        adopt(board, aftermath.standing());
        return aftermath.standing();
    }

    private void adopt(Board board, Lifecycle.Standing standing) {
        board.withdraw(standing.job());
        standing.queued().forEach(board::queue);
        for (LiveAttempt attempt : standing.live()) {
            board.running(attempt);
            watches.changed(new Watches.OfNode(attempt.nodeId()));
        }
        watches.changed(new Watches.OfJob(standing.job()));
        watches.changed(new Watches.OfLog(standing.job()));
    }
}
