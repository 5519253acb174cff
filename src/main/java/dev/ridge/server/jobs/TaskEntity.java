package dev.ridge.server.jobs;

import dev.ridge.api.JobState;
import dev.ridge.placement.Demand;
import dev.ridge.placement.Task;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.Table;
import org.jspecify.annotations.Nullable;

/** The unit that is placed. A job has one, and shares its state. */
@Entity
@Table(name = "tasks")
class TaskEntity {
    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    long id;

    @ManyToOne
    JobEntity job;

    int ordinal;

    @Enumerated(EnumType.STRING)
    JobState state = JobState.QUEUED;

    protected TaskEntity() {}

    TaskEntity(JobEntity job) {
        this.job = job;
    }

    void enter(JobState newState, @Nullable String reason) {
        state = newState;
        job.enter(newState, reason);
    }

    JobTask task() {
        return new JobTask(job.id, new Task(id, job.spec.priority(), Demand.of(job.spec, job.owner)));
    }
}
