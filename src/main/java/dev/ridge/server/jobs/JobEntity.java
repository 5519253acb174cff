package dev.ridge.server.jobs;

import dev.ridge.api.Job;
import dev.ridge.api.JobState;
import dev.ridge.workload.JobSpec;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.List;
import org.hibernate.annotations.JdbcTypeCode;
import org.hibernate.annotations.Mutability;
import org.hibernate.type.SqlTypes;
import org.hibernate.type.descriptor.java.Immutability;
import org.jspecify.annotations.Nullable;

/** What a user submitted. */
@Entity
@Table(name = "jobs")
class JobEntity {
    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    long id;

    String owner;

    @Nullable
    String idempotencyKey;

    @JdbcTypeCode(SqlTypes.JSON)
    @Mutability(Immutability.class)
    @Column(updatable = false)
    JobSpec spec;

    @Enumerated(EnumType.STRING)
    JobState state = JobState.QUEUED;

    @Nullable
    String reason;

    Instant submittedAt;

    protected JobEntity() {}

    JobEntity(JobSpec spec, String owner, @Nullable String idempotencyKey, Instant submittedAt) {
        this.spec = spec;
        this.owner = owner;
        this.idempotencyKey = idempotencyKey;
        this.submittedAt = submittedAt;
    }

    void enter(JobState newState, @Nullable String why) {
        state = newState;
        reason = why;
    }

    Job view(List<AttemptEntity> attempts) {
        Job.Result result =
                attempts.isEmpty() ? null : attempts.get(attempts.size() - 1).result();
        return new Job(
                id,
                owner,
                spec.name(),
                spec.workload(),
                spec.requires(),
                spec.priority(),
                spec.timeLimitSeconds(),
                spec.rerunnable(),
                state,
                reason,
                submittedAt,
                null,
                result,
                attempts.stream().map(AttemptEntity::view).toList());
    }
}
