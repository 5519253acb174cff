package dev.ridge.server.jobs;

import static java.util.Objects.requireNonNullElse;

import dev.ridge.api.JobState;
import dev.ridge.api.Outcome;
import dev.ridge.fleet.Device;
import dev.ridge.model.Measurement;
import dev.ridge.model.Work;
import dev.ridge.placement.Plan;
import dev.ridge.server.models.Measurements;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.persistence.EntityManager;
import jakarta.transaction.Transactional;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Every change of a job's state, each in one transaction. Only the dispatcher's thread calls it, so none race. */
@ApplicationScoped
@Transactional
public class Lifecycle {
    /** A job that takes its node down with it must not work through the whole fleet. */
    private static final int MAX_ATTEMPTS = 5;

    private final EntityManager entities;
    private final Measurements measurements;

    /** What an attempt's end leaves to be done. */
    public record Aftermath(boolean queuedAgain, Optional<Measurement> lesson) {}

    Lifecycle(EntityManager entities, Measurements measurements) {
        this.entities = entities;
        this.measurements = measurements;
    }

    /** Starts all of a plan's tasks in one commit, except any that is no longer queued. */
    public List<LiveAttempt> start(List<Plan.Start> starts, Function<Device, String> nodeOf, Instant now) {
        List<LiveAttempt> started = new ArrayList<>();
        for (Plan.Start start : starts) {
            TaskEntity task = entities.find(TaskEntity.class, start.task().id());
            if (task.state == JobState.QUEUED) {
                AttemptEntity attempt = new AttemptEntity(
                        task, start, nodeOf.apply(start.offer().device()), now);
                entities.persist(attempt);
                task.enter(JobState.RUNNING, null);
                started.add(attempt.live());
            }
        }
        return started;
    }

    public void cancelIfQueued(long job) {
        entities.createQuery("from TaskEntity where job.id = :job and state = QUEUED", TaskEntity.class)
                .setParameter("job", job)
                .getResultList()
                .forEach(task -> task.enter(JobState.CANCELLED, "it was cancelled before it started"));
    }

    public LiveAttempt stop(long attemptId) {
        AttemptEntity attempt = entities.find(AttemptEntity.class, attemptId);
        attempt.stop();
        return attempt.live();
    }

    /** Ends an attempt. {@code device} is null if it has left the fleet meanwhile. */
    public Aftermath end(LiveAttempt live, @Nullable Device device, Outcome outcome, Instant now) {
        AttemptEntity attempt = entities.find(AttemptEntity.class, live.id());
        attempt.end(outcome, now);
        JobState next = switch (outcome.ending()) {
            case SUCCEEDED -> JobState.SUCCEEDED;
            case FAILED, TIMED_OUT -> JobState.FAILED;
            case CANCELLED -> JobState.CANCELLED;
            case LOST -> afterLoss(attempt);
        };
        attempt.task.enter(
                next,
                next == JobState.CANCELLED
                        ? requireNonNullElse(outcome.reason(), "it was cancelled")
                        : outcome.reason());
        Work work = live.task().task().demand().work();
        return new Aftermath(
                next == JobState.QUEUED,
                device == null ? Optional.empty() : measurements.record(live.id(), work, device, outcome));
    }

    private JobState afterLoss(AttemptEntity attempt) {
        if (attempt.stopping) {
            return JobState.CANCELLED;
        }
        long attempts = entities.createQuery("select count(*) from AttemptEntity where task = :task", Long.class)
                .setParameter("task", attempt.task)
                .getSingleResult();
        return attempt.task.job.spec.rerunnable() && attempts < MAX_ATTEMPTS ? JobState.QUEUED : JobState.FAILED;
    }
}
