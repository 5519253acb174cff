package dev.ridge.server.jobs;

import dev.ridge.api.Estimate;
import dev.ridge.api.Job;
import dev.ridge.api.JobState;
import dev.ridge.formats.Words;
import dev.ridge.server.web.Rebuff;
import dev.ridge.workload.JobSpec;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.persistence.EntityManager;
import jakarta.transaction.Transactional;
import jakarta.ws.rs.core.Response;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Adds jobs and reads them. {@link Lifecycle} makes every later change. */
@ApplicationScoped
@Transactional
public class JobStore {
    private final EntityManager entities;

    JobStore(EntityManager entities) {
        this.entities = entities;
    }

    JobTask add(JobSpec spec, String owner, @Nullable String idempotencyKey, Instant now) {
        JobEntity job = new JobEntity(spec, owner, idempotencyKey, now);
        TaskEntity task = new TaskEntity(job);
        entities.persist(job);
        entities.persist(task);
        return task.task();
    }

    /** The job that was submitted under this key, which must be the same job. */
    Optional<JobTask> submittedBefore(JobSpec spec, String owner, String key) {
        TaskEntity task = entities.createQuery(
                        "from TaskEntity t join fetch t.job j where j.owner = :owner and j.idempotencyKey = :key",
                        TaskEntity.class)
                .setParameter("owner", owner)
                .setParameter("key", key)
                .getSingleResultOrNull();
        if (task != null && !task.job.spec.equals(spec)) {
            throw new Rebuff(
                    Rebuff.UNPROCESSABLE,
                    "Idempotency-Key: job " + task.job.id
                            + " has this key and differs from this job; give each job a key of its own.");
        }
        return Optional.ofNullable(task).map(TaskEntity::task);
    }

    Job get(long id) {
        JobEntity job = entities.find(JobEntity.class, id);
        if (job == null) {
            throw missing(Long.toString(id));
        }
        return views(List.of(job)).get(0);
    }

    static Rebuff missing(String id) {
        return new Rebuff(Response.Status.NOT_FOUND, "There is no job " + Words.cut(id, 40) + ".");
    }

    /** Newest first, from below the id {@code before}. */
    Job.JobPage page(@Nullable JobState state, int limit, long before) {
        List<JobEntity> jobs = entities.createQuery(
                        "from JobEntity where state in :states and id < :before order by id desc", JobEntity.class)
                .setParameter("states", state == null ? List.of(JobState.values()) : List.of(state))
                .setParameter("before", before)
                .setMaxResults(limit + 1)
                .getResultList();
        return jobs.size() <= limit
                ? new Job.JobPage(views(jobs), null)
                : new Job.JobPage(views(jobs.subList(0, limit)), Long.toString(jobs.get(limit - 1).id));
    }

    /** The reasons for an attempt's placement, as they stood. */
    Estimate explanation(long attempt) {
        return entities.createQuery("select explanation from AttemptEntity where id = :id", Estimate.class)
                .setParameter("id", attempt)
                .getSingleResult();
    }

    public List<JobTask> queued() {
        return entities
                .createQuery("from TaskEntity t join fetch t.job where t.state = QUEUED", TaskEntity.class)
                .getResultList()
                .stream()
                .map(TaskEntity::task)
                .toList();
    }

    public List<LiveAttempt> live() {
        return entities
                .createQuery(
                        "from AttemptEntity a join fetch a.task t join fetch t.job join fetch a.allocations where a.endedAt is null",
                        AttemptEntity.class)
                .getResultList()
                .stream()
                .map(AttemptEntity::live)
                .toList();
    }

    /** The attempts are read after their jobs, so a job that is seen to have ended has all of its own. */
    private List<Job> views(List<JobEntity> jobs) {
        Map<Long, List<AttemptEntity>> attempts = entities
                .createQuery(
                        "from AttemptEntity a join fetch a.task t join fetch a.allocations where t.job in :jobs order by a.id",
                        AttemptEntity.class)
                .setParameter("jobs", jobs)
                .getResultList()
                .stream()
                .collect(Collectors.groupingBy(attempt -> attempt.task.job.id));
        return jobs.stream()
                .map(job -> job.view(attempts.getOrDefault(job.id, List.of())))
                .toList();
    }
}
