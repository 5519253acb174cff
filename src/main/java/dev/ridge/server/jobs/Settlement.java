package dev.ridge.server.jobs;

import static java.util.Objects.requireNonNull;

import dev.ridge.api.JobState;
import dev.ridge.formats.Words;
import dev.ridge.server.dispatch.Dispatcher;
import dev.ridge.server.files.FileStore;
import dev.ridge.workload.BuiltIn;
import dev.ridge.workload.Dependency;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.persistence.EntityManager;
import jakarta.persistence.Tuple;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Brings jobs into line with their tasks, and with the jobs that they depend on, within the caller's transaction. */
@ApplicationScoped
class Settlement {
    private static final List<JobState> BY_WEIGHT =
            List.of(JobState.RUNNING, JobState.QUEUED, JobState.FAILED, JobState.CANCELLED, JobState.SUCCEEDED);

    private final EntityManager entities;
    private final JobStore store;
    private final FileStore files;
    private final Webhooks webhooks;

    Settlement(EntityManager entities, JobStore store, FileStore files, Webhooks webhooks) {
        this.webhooks = webhooks;
        this.entities = entities;
        this.store = store;
        this.files = files;
    }

    /** Cancels what is queued of the job, and asks what runs to stop. */
    void halt(JobEntity job, @Nullable String why, Effects effects) {
        entities.flush();
        entities.createQuery(
                        "update TaskEntity set state = :cancelled, reason = :why where job = :job and state = QUEUED")
                .setParameter("cancelled", JobState.CANCELLED)
                .setParameter("why", why)
                .setParameter("job", job)
                .executeUpdate();
        job.count(JobState.CANCELLED, job.queued);
        job.count(JobState.QUEUED, -job.queued);
        effects.withdrawn.add(job.id);
        for (AttemptEntity attempt : store.liveOf(job)) {
            attempt.stop(null);
            effects.live.add(attempt.live());
        }
    }

    /** Cancels in one statement the queued jobs whose end means nothing to anything else, and returns the others. None of them may be loaded. */
    List<Long> cancelPlain(List<Long> jobs, Effects effects) {
        List<?> cancelled = entities.createNativeQuery("""
                        with plain as (
                            update jobs j set state = 'CANCELLED', reason = null, cancelled = queued, queued = 0
                            where id = any (:ids) and state = 'QUEUED' and running + failed + cancelled = 0
                                and output_id is null and spec ->> 'webhook' is null
                                and not exists (select from dependencies where after_id = j.id)
                            returning id),
                        halted as (
                            update tasks set state = 'CANCELLED', reason = null
                            where job_id in (select id from plain) and state = 'QUEUED')
                        select id from plain""", Long.class)
                .setParameter("ids", jobs.toArray(Long[]::new))
                .getResultList();
        Set<Long> done = cancelled.stream().map(Long.class::cast).collect(Collectors.toSet());
        effects.withdrawn.addAll(done);
        effects.changed.addAll(done);
        effects.ended.addAll(done);
        return jobs.stream().filter(id -> !done.contains(id)).toList();
    }

    /** After a change to a job's tasks. If that ends it, the jobs that depend on it follow, however long the chain. */
    void settle(JobEntity first, Effects effects) {
        for (Deque<JobEntity> due = new ArrayDeque<>(List.of(first)); !due.isEmpty(); ) {
            JobEntity job = due.remove();
            JobState state = BY_WEIGHT.stream()
                    .filter(each -> job.counts().getOrDefault(each, 0L) > 0)
                    .findFirst()
                    .orElseThrow();
            effects.changed.add(job.id);
            if (job.state.ended()) {
                continue;
            }
            job.enter(state, state.ended() ? reason(job, state) : null);
            if (state.ended()) {
                close(job, effects);
                dependents(job).stream()
                        .filter(dependent -> doomed(dependent, effects))
                        .forEach(due::add);
            }
        }
    }

    /** Looks at what a job waits for. Returns whether that can no longer be met, in which case its tasks have been cancelled. */
    boolean doomed(JobEntity job, Effects effects) {
        if (job.awaits == null || job.queued == 0) {
            return false;
        }
        Map<Long, JobState> states = store.states(job.spec.after().stream()
                .map(dependency -> requireNonNull(dependency.job()))
                .toList());
        String awaited = null;
        for (Dependency dependency : job.spec.after()) {
            JobState state = requireNonNull(states.get(dependency.job()));
            String wanted = switch (dependency.on()) {
                case SUCCESS -> "succeed";
                case FAILURE -> "fail";
                case ANY -> "end";
            };
            if (state.ended() && !dependency.metBy(state == JobState.SUCCEEDED)) {
                halt(
                        job,
                        "its dependency can no longer be met: job " + dependency.job() + " was to " + wanted + ", but "
                                + (state == JobState.CANCELLED ? "was " : "") + Words.of(state),
                        effects);
                return true;
            }
            awaited = awaited == null && !state.ended() ? "job " + dependency.job() + " to " + wanted : awaited;
        }
        job.await(awaited, Dispatcher.now());
        effects.changed.add(job.id);
        effects.queued.addAll(store.queuedOf(job));
        return false;
    }

    private List<JobEntity> dependents(JobEntity job) {
        List<?> ids = !job.awaited
                ? List.of()
                : entities.createNativeQuery(
                                "select job_id from dependencies where after_id = :job order by job_id", Long.class)
                        .setParameter("job", job.id)
                        .getResultList();
        return ids.stream().map(id -> entities.find(JobEntity.class, id)).toList();
    }

    private @Nullable String reason(JobEntity job, JobState state) {
        if (state == JobState.SUCCEEDED) {
            return null;
        }
        Tuple first = entities.createQuery(
                        "select ordinal, reason from TaskEntity where job = :job and state = :state and state <> SUCCEEDED order by ordinal",
                        Tuple.class)
                .setParameter("job", job)
                .setParameter("state", state)
                .setMaxResults(1)
                .getSingleResult();
        String reason = first.get(1, String.class);
        return job.spec.array() == null || state != JobState.FAILED
                ? reason
                : job.failed + " of its " + job.spec.array().size() + " tasks failed; task " + first.get(0) + " as "
                        + reason;
    }

    /** Keeps or drops its output, and has its webhook told. */
    private void close(JobEntity job, Effects effects) {
        effects.ended.add(job.id);
        if (job.outputId != null
                && job.output().filter(name -> !BuiltIn.shared(name)).isPresent()) {
            if (job.state == JobState.SUCCEEDED) {
                files.publish(job.outputId, job.output().orElseThrow(), job.owner);
            } else {
                files.discard(job.outputId);
            }
        }
        if (job.spec.webhook() != null) {
            webhooks.ended(job.id);
        }
    }
}
