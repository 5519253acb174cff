package dev.ridge.server.jobs;

import dev.ridge.api.Accuracy;
import dev.ridge.api.Ending;
import dev.ridge.api.Estimate;
import dev.ridge.api.Job;
import dev.ridge.api.JobState;
import dev.ridge.api.JobTask;
import dev.ridge.formats.Words;
import dev.ridge.placement.Task;
import dev.ridge.server.web.Rebuff;
import dev.ridge.workload.JobSpec;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.persistence.EntityManager;
import jakarta.transaction.Transactional;
import jakarta.ws.rs.core.Response;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Adds jobs and reads them. {@link Lifecycle} makes every later change. */
@ApplicationScoped
@Transactional
public class JobStore {
    private static final int JUDGED_ATTEMPTS = 2000;

    private final EntityManager entities;

    JobStore(EntityManager entities) {
        this.entities = entities;
    }

    Task add(JobSpec spec, String owner, @Nullable String idempotencyKey, Instant now) {
        JobEntity job = new JobEntity(spec, owner, idempotencyKey, now);
        TaskEntity task = new TaskEntity(job, 0);
        entities.persist(job);
        entities.persist(task);
        return task.task();
    }

    /** The job that was submitted under this key, which must be the same job. */
    Optional<Task> submittedBefore(JobSpec spec, String owner, String key) {
        TaskEntity task = entities.createQuery(
                        "from TaskEntity t join fetch t.job j where j.owner = :owner and j.idempotencyKey = :key and t.ordinal = 0",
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
        return views(List.of(find(id)), false).get(0);
    }

    private JobEntity find(long id) {
        JobEntity job = entities.find(JobEntity.class, id);
        if (job == null) {
            throw missing(Long.toString(id));
        }
        return job;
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
                ? new Job.JobPage(views(jobs, true), null)
                : new Job.JobPage(views(jobs.subList(0, limit), true), Long.toString(jobs.get(limit - 1).id));
    }

    /** The reasons for a job's split, or else for its last placement, as they stood. */
    Optional<Estimate> explanation(long id) {
        return get(id).lastAttempt()
                .map(attempt -> entities.createQuery(
                                "select coalesce(task.job.splitting, explanation) from AttemptEntity where id = :id",
                                Estimate.class)
                        .setParameter("id", attempt.id())
                        .getSingleResult());
    }

    JobTask.TaskList tasks(long id) {
        List<JobEntity> job = List.of(find(id));
        List<TaskEntity> tasks = tasksOf(job);
        List<AttemptEntity> attempts = attemptsOf(job);
        return new JobTask.TaskList(
                tasks.stream().map(task -> task.view(attempts)).toList());
    }

    /** Over the latest attempts that succeeded, except those whose time was only guessed. */
    public Accuracy.AccuracyList accuracy() {
        List<Long> latest = entities.createQuery(
                        "select id from AttemptEntity where task.state = SUCCEEDED and basis <> GUESS order by id desc",
                        Long.class)
                .setMaxResults(JUDGED_ATTEMPTS)
                .getResultList();
        Map<String, Map<String, List<Job.Attempt>>> groups = new TreeMap<>();
        entities.createQuery(
                        "from AttemptEntity a join fetch a.task t join fetch t.job join fetch a.allocations where a.id in :ids",
                        AttemptEntity.class)
                .setParameter("ids", latest)
                .getResultList()
                .forEach(attempt -> {
                    Job.Attempt view = attempt.view();
                    if (view.ending() == Ending.SUCCEEDED) {
                        groups.computeIfAbsent(
                                        attempt.task.task().demand().work().topic(), key -> new TreeMap<>())
                                .computeIfAbsent(view.devices().get(0).model(), key -> new ArrayList<>())
                                .add(view);
                    }
                });
        List<Accuracy> items = new ArrayList<>();
        groups.forEach((workload, byModel) ->
                byModel.forEach((model, attempts) -> items.add(Accuracy.of(workload, model, attempts))));
        return new Accuracy.AccuracyList(items);
    }

    public List<Task> queued() {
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
    private List<Job> views(List<JobEntity> jobs, boolean brief) {
        Map<Long, List<TaskEntity>> parts = tasksOf(
                        jobs.stream().filter(job -> job.spec.split()).toList())
                .stream()
                .collect(Collectors.groupingBy(task -> task.job.id));
        Map<Long, List<AttemptEntity>> attempts =
                attemptsOf(jobs).stream().collect(Collectors.groupingBy(attempt -> attempt.task.job.id));
        return jobs.stream()
                .map(job -> job.view(
                        parts.getOrDefault(job.id, List.of()), attempts.getOrDefault(job.id, List.of()), brief))
                .toList();
    }

    private List<TaskEntity> tasksOf(List<JobEntity> jobs) {
        return jobs.isEmpty()
                ? List.of()
                : entities.createQuery("from TaskEntity where job in :jobs order by ordinal", TaskEntity.class)
                        .setParameter("jobs", jobs)
                        .getResultList();
    }

    private List<AttemptEntity> attemptsOf(List<JobEntity> jobs) {
        return entities.createQuery(
                        "from AttemptEntity a join fetch a.task t join fetch a.allocations where t.job in :jobs order by a.id",
                        AttemptEntity.class)
                .setParameter("jobs", jobs)
                .getResultList();
    }
}
