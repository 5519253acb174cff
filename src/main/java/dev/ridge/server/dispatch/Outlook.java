package dev.ridge.server.dispatch;

import static java.util.Objects.requireNonNullElse;

import dev.ridge.api.DeviceName;
import dev.ridge.api.Ending;
import dev.ridge.api.Job;
import dev.ridge.api.JobState;
import dev.ridge.fleet.DeviceState;
import dev.ridge.formats.Durations;
import dev.ridge.placement.Offer;
import dev.ridge.placement.Refusal;
import dev.ridge.placement.Task;
import dev.ridge.server.jobs.LiveAttempt;
import dev.ridge.workload.BuiltIn;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Adds to stored jobs what only the board knows: why each waits, and how far each has come. */
public final class Outlook {
    /** Looking down the whole of a long queue would cost every request as much as a plan. */
    private static final int DEPTH = 500;

    private final Board board;
    private @Nullable Map<Long, Optional<Offer>> offers;

    public Outlook(Board board) {
        this.board = board;
    }

    public List<Job> describe(List<Job> jobs) {
        return jobs.stream()
                .map(job -> job.state().ended() ? job : job.with(reason(job), progress(job)))
                .toList();
    }

    private @Nullable String reason(Job job) {
        return board.liveOf(job.id()).stream()
                .flatMap(attempt -> trouble(attempt).stream())
                .findFirst()
                .or(() -> board.queuedOf(job.id()).stream()
                        .findFirst()
                        .filter(task -> job.state() == JobState.QUEUED)
                        .map(this::waiting))
                .orElse(null);
    }

    /** Each part counts by its items. */
    private @Nullable Double progress(Job job) {
        if (!(job.workload() instanceof BuiltIn workload) || job.state() != JobState.RUNNING) {
            return null;
        }
        return job.attempts().stream()
                        .mapToDouble(attempt -> requireNonNullElse(attempt.items(), workload.items())
                                * (attempt.ending() == Ending.SUCCEEDED ? 1 : board.progress(attempt.id())))
                        .sum()
                / workload.items();
    }

    private String waiting(Task task) {
        if (board.errands().holds(task.job())) {
            return "a slice of it is being timed";
        }
        if (offers == null) {
            offers = board.planner().outlook(Dispatcher.now(), DEPTH);
        }
        if (!offers.containsKey(task.id())) {
            return "it waits behind " + DEPTH + " jobs or more";
        }
        return offers.get(task.id())
                .map(offer -> "it waits "
                        + (offer.waitGuessed() ? "" : "about " + Durations.format(offer.waitSeconds()) + " ") + "for "
                        + DeviceName.of(offer.device()).label())
                .or(() -> board.refusal(task.demand()).map(Refusal::message))
                .orElse(
                        board.devices().isEmpty()
                                ? "no device is known yet"
                                : "every device that could run it is offline");
    }

    private Optional<String> trouble(LiveAttempt attempt) {
        if (attempt.stopping()) {
            return Optional.of("it is being stopped");
        }
        return board.device(attempt.deviceId())
                .filter(known -> known.device().state() == DeviceState.OFFLINE)
                .map(known -> "its node is offline, and will report on the job when it is back");
    }
}
