package dev.ridge.server.dispatch;

import dev.ridge.api.Ending;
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
import java.util.Optional;

/** Starts, stops and ends attempts: first in the database, then on the board, and then it wakes whoever waits. */
@ApplicationScoped
public class Attempts {
    private final Lifecycle lifecycle;
    private final Watches watches;
    private final MeterRegistry meters;

    Attempts(Lifecycle lifecycle, Watches watches, MeterRegistry meters) {
        this.lifecycle = lifecycle;
        this.watches = watches;
        this.meters = meters;
    }

    /** Returns false if the database knew better than the board, and some task was not there to start. */
    boolean start(Board board, List<Plan.Start> starts) {
        if (starts.isEmpty()) {
            return true;
        }
        List<LiveAttempt> started = lifecycle.start(
                starts, device -> board.device(device.id()).orElseThrow().nodeId(), Dispatcher.now());
        for (LiveAttempt attempt : started) {
            board.running(attempt);
            watches.changed(new Watches.OfNode(attempt.nodeId()));
        }
        return started.size() == starts.size();
    }

    /** A running job holds its device until its agent has seen it end, unless that agent is away. */
    public void cancel(Board board, long job) {
        Optional<LiveAttempt> live = board.liveAttemptOf(job);
        if (live.isEmpty()) {
            lifecycle.cancelIfQueued(job);
            board.withdraw(job);
            announce(job);
            return;
        }
        LiveAttempt attempt = lifecycle.stop(live.get().id());
        board.running(attempt);
        watches.changed(new Watches.OfNode(attempt.nodeId()));
        if (board.device(attempt.deviceId())
                .map(known -> known.device().state() == DeviceState.OFFLINE)
                .orElse(true)) {
            giveUp(board, attempt);
        }
    }

    /** Ends an attempt without word from its node, which is told to stop it if it comes back. */
    void giveUp(Board board, LiveAttempt attempt) {
        end(
                board,
                attempt,
                attempt.stopping()
                        ? Outcome.bare(
                                Ending.CANCELLED,
                                attempt.startedAt(),
                                Dispatcher.now(),
                                "it was cancelled while its node was offline")
                        : Outcome.bare(Ending.LOST, attempt.startedAt(), Dispatcher.now(), "its node went offline"));
    }

    void end(Board board, LiveAttempt attempt, Outcome outcome) {
        Device device =
                board.device(attempt.deviceId()).map(KnownDevice::device).orElse(null);
        Lifecycle.Aftermath aftermath = lifecycle.end(attempt, device, outcome, Dispatcher.now());
        board.ended(attempt);
        aftermath.lesson().ifPresent(board::learn);
        if (aftermath.queuedAgain()) {
            board.arrived(attempt.task());
        }
        meters.counter("ridge.attempts", "ending", Words.of(outcome.ending())).increment();
        if (outcome.ending() == Ending.SUCCEEDED) {
            meters.summary("ridge.actual.over.predicted").record(outcome.seconds() / attempt.predictedSeconds());
        }
        announce(attempt.job());
    }

    private void announce(long job) {
        watches.changed(new Watches.OfJob(job));
        watches.changed(new Watches.OfLog(job));
    }
}
