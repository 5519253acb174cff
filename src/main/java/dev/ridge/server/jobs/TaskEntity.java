package dev.ridge.server.jobs;

import dev.ridge.api.JobState;
import dev.ridge.api.JobTask;
import dev.ridge.placement.Demand;
import dev.ridge.placement.Task;
import dev.ridge.workload.Part;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.Table;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The unit that is placed: a whole job, or one part of a split job. */
@Entity
@Table(name = "tasks")
class TaskEntity {
    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    long id;

    @ManyToOne
    JobEntity job;

    int ordinal;

    @Nullable
    Long firstItem;

    @Nullable
    Long items;

    String[] failedOn = {};

    @Enumerated(EnumType.STRING)
    JobState state = JobState.QUEUED;

    @Nullable
    String reason;

    protected TaskEntity() {}

    TaskEntity(JobEntity job, int ordinal) {
        this.job = job;
        this.ordinal = ordinal;
    }

    void enter(JobState newState, @Nullable String why) {
        state = newState;
        reason = why;
    }

    void narrowTo(Part part) {
        firstItem = part.first();
        items = part.items();
    }

    void failedOn(String deviceId) {
        failedOn = Stream.concat(Stream.of(failedOn), Stream.of(deviceId))
                .distinct()
                .toArray(String[]::new);
    }

    /** Null for a whole job. */
    @Nullable
    Part part() {
        return firstItem == null || items == null ? null : new Part(firstItem, items);
    }

    Task task() {
        Demand whole = Demand.of(job.spec, job.owner);
        return new Task(id, job.id, job.spec.priority(), items == null ? whole : whole.part(items, Set.of(failedOn)));
    }

    JobTask view(List<AttemptEntity> attempts) {
        return new JobTask(
                ordinal,
                state,
                reason,
                firstItem,
                items,
                attempts.stream()
                        .filter(attempt -> attempt.task.id == id)
                        .map(AttemptEntity::view)
                        .toList());
    }
}
