package dev.ridge.server.jobs;

import dev.ridge.api.Estimate;
import dev.ridge.api.JobState;
import dev.ridge.api.Outcome;
import dev.ridge.fleet.Device;
import dev.ridge.model.Measurement;
import dev.ridge.placement.Demand;
import dev.ridge.placement.Plan;
import dev.ridge.placement.Share;
import dev.ridge.placement.Task;
import dev.ridge.server.dispatch.Dispatcher;
import dev.ridge.server.files.FileStore;
import dev.ridge.server.models.Measurements;
import dev.ridge.workload.BuiltIn;
import dev.ridge.workload.Part;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.persistence.EntityManager;
import jakarta.transaction.Transactional;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Every change of a job's state, each in one transaction. Only the dispatcher's thread calls it, so none race. */
@ApplicationScoped
@Transactional
public class Lifecycle {
    /** A job that takes its node down with it must not work through the whole fleet. */
    private static final int MAX_ATTEMPTS = 5;

    /** A part that fails on this many devices is not failing through theirs. */
    private static final int MAX_FAILURES = 3;

    private final EntityManager entities;
    private final Measurements measurements;
    private final FileStore files;

    /** What is left of a job after a change, for the board to take over. */
    public record Standing(long job, List<Task> queued, List<LiveAttempt> live) {
        public boolean ended() {
            return queued.isEmpty() && live.isEmpty();
        }
    }

    /** What an attempt's end leaves. */
    public record Aftermath(Standing standing, Optional<Measurement> lesson) {}

    Lifecycle(EntityManager entities, Measurements measurements, FileStore files) {
        this.entities = entities;
        this.measurements = measurements;
        this.files = files;
    }

    /** Starts all of a plan's tasks in one commit, except any that is no longer queued as it was. */
    public List<LiveAttempt> start(List<Plan.Start> starts, Function<Device, String> nodeOf, Instant now) {
        List<LiveAttempt> started = new ArrayList<>();
        for (Plan.Start start : starts) {
            TaskEntity task = entities.find(TaskEntity.class, start.task().id());
            if (task.state == JobState.QUEUED) {
                AttemptEntity attempt = new AttemptEntity(
                        task, start, nodeOf.apply(start.offer().device()), now);
                entities.persist(attempt);
                task.enter(JobState.RUNNING, null);
                task.job.enter(JobState.RUNNING, null);
                started.add(attempt.live());
            }
        }
        return started;
    }

    /** The task becomes the first part, and each further share a task of its own. */
    public Standing split(Plan.Split split, Instant now) {
        TaskEntity whole = entities.find(TaskEntity.class, split.task().id());
        if (whole.state == JobState.QUEUED && whole.part() == null) {
            whole.job.splitBy(Estimate.of(split.explanation(), now));
            List<Share> shares = split.explanation().shares();
            long first = 0;
            for (int i = 0; i < shares.size(); first += shares.get(i++).items()) {
                TaskEntity part = i == 0 ? whole : new TaskEntity(whole.job, i);
                part.narrowTo(new Part(first, shares.get(i).items()));
                entities.persist(part);
            }
        }
        return settle(whole.job);
    }

    public Standing cancel(long jobId) {
        JobEntity job = entities.find(JobEntity.class, jobId);
        halt(job);
        return settle(job);
    }

    /** Whether the job is done once this attempt has succeeded. */
    public boolean last(LiveAttempt attempt) {
        return tasks(attempt.job()).stream()
                .allMatch(task -> task.id == attempt.task().id() || task.state == JobState.SUCCEEDED);
    }

    public boolean jobHasEnded(long attemptId) {
        AttemptEntity attempt = entities.find(AttemptEntity.class, attemptId);
        return attempt == null || attempt.task.job.state.ended();
    }

    /**
     * Ends an attempt.
     *
     * @param device null if it has left the fleet meanwhile
     * @param placeable whether some known device could run a demand
     */
    public Aftermath end(LiveAttempt live, @Nullable Device device, Outcome outcome, Predicate<Demand> placeable) {
        AttemptEntity attempt = entities.find(AttemptEntity.class, live.id());
        attempt.end(outcome, Dispatcher.now());
        JobState next = switch (outcome.ending()) {
            case SUCCEEDED -> JobState.SUCCEEDED;
            case FAILED -> afterFailure(attempt, live.deviceId(), placeable);
            case TIMED_OUT -> JobState.FAILED;
            case CANCELLED -> JobState.CANCELLED;
            case LOST -> afterLoss(attempt);
        };
        attempt.task.enter(next, outcome.reason());
        if (attempt.task.part() != null && next.ended() && next != JobState.SUCCEEDED) {
            halt(attempt.task.job);
        }
        Optional<Measurement> lesson = device == null
                ? Optional.empty()
                : measurements.record(live.id(), live.task().demand().work(), device, outcome);
        return new Aftermath(settle(attempt.task.job), lesson);
    }

    /** A part of a split job is redone on another device. */
    private static JobState afterFailure(AttemptEntity attempt, String deviceId, Predicate<Demand> placeable) {
        TaskEntity task = attempt.task;
        if (attempt.stopping) {
            return JobState.CANCELLED;
        }
        if (task.part() == null) {
            return JobState.FAILED;
        }
        task.failedOn(deviceId);
        Demand again = task.task().demand();
        return task.job.spec.rerunnable() && again.failedOn().size() < MAX_FAILURES && placeable.test(again)
                ? JobState.QUEUED
                : JobState.FAILED;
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

    /** Cancels what is queued of the job, and asks what runs to stop. */
    private void halt(JobEntity job) {
        tasks(job.id).stream()
                .filter(task -> task.state == JobState.QUEUED)
                .forEach(task -> task.enter(JobState.CANCELLED, null));
        live(job).forEach(AttemptEntity::stop);
    }

    /** Gives the job the state of the task that matters most, and keeps or drops its output if that is the end. */
    private Standing settle(JobEntity job) {
        List<TaskEntity> tasks = tasks(job.id);
        List<JobState> byWeight =
                List.of(JobState.RUNNING, JobState.QUEUED, JobState.FAILED, JobState.CANCELLED, JobState.SUCCEEDED);
        TaskEntity decisive = Collections.min(tasks, Comparator.comparing(task -> byWeight.indexOf(task.state)));
        boolean endsNow = decisive.state.ended() && !job.state.ended();
        job.enter(decisive.state, decisive.reason);
        if (endsNow
                && job.outputId != null
                && job.output().filter(name -> !BuiltIn.shared(name)).isPresent()) {
            if (decisive.state == JobState.SUCCEEDED) {
                files.publish(job.outputId, job.output().orElseThrow(), job.owner);
            } else {
                files.discard(job.outputId);
            }
        }
        return new Standing(
                job.id,
                tasks.stream()
                        .filter(task -> task.state == JobState.QUEUED)
                        .map(TaskEntity::task)
                        .toList(),
                decisive.state == JobState.RUNNING
                        ? live(job).stream().map(AttemptEntity::live).toList()
                        : List.of());
    }

    private List<TaskEntity> tasks(long job) {
        return entities.createQuery("from TaskEntity where job.id = :job order by ordinal", TaskEntity.class)
                .setParameter("job", job)
                .getResultList();
    }

    private List<AttemptEntity> live(JobEntity job) {
        return entities.createQuery("from AttemptEntity where task.job = :job and endedAt is null", AttemptEntity.class)
                .setParameter("job", job)
                .getResultList();
    }
}
