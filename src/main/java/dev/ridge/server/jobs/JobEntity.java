package dev.ridge.server.jobs;

import dev.ridge.api.Computed;
import dev.ridge.api.Estimate;
import dev.ridge.api.Job;
import dev.ridge.api.JobState;
import dev.ridge.server.files.FileStore;
import dev.ridge.workload.BuiltIn;
import dev.ridge.workload.Command;
import dev.ridge.workload.JobSpec;
import dev.ridge.workload.Workload;
import jakarta.persistence.Basic;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.FetchType;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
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

    @Nullable
    String outputId;

    @Basic(fetch = FetchType.LAZY)
    @JdbcTypeCode(SqlTypes.JSON)
    @Mutability(Immutability.class)
    @Nullable
    Estimate splitting;

    protected JobEntity() {}

    JobEntity(JobSpec spec, String owner, @Nullable String idempotencyKey, Instant submittedAt) {
        this.spec = spec;
        this.owner = owner;
        this.idempotencyKey = idempotencyKey;
        this.submittedAt = submittedAt;
        outputId = BuiltIn.outputOf(spec.workload()).isPresent() ? FileStore.newId() : null;
    }

    void enter(JobState newState, @Nullable String why) {
        state = newState;
        reason = why;
    }

    void splitBy(Estimate reasons) {
        splitting = reasons;
    }

    Optional<String> output() {
        return BuiltIn.outputOf(spec.workload());
    }

    /** A {@code brief} view leaves out a command's environment, which is long and may hold secrets. */
    Job view(List<TaskEntity> parts, List<AttemptEntity> attempts, boolean brief) {
        Map<JobState, Long> counts = new EnumMap<>(JobState.class);
        Stream.of(JobState.values())
                .forEach(each -> counts.put(
                        each, parts.stream().filter(part -> part.state == each).count()));
        Workload workload = brief && spec.workload() instanceof Command command
                ? new Command(command.argv(), Map.of(), command.workdir(), command.application(), command.units())
                : spec.workload();
        return new Job(
                id,
                owner,
                spec.name(),
                workload,
                spec.requires(),
                spec.priority(),
                spec.timeLimitSeconds(),
                spec.rerunnable(),
                spec.split(),
                state,
                reason,
                submittedAt,
                null,
                result(attempts),
                spec.split() ? counts : null,
                attempts.stream().map(AttemptEntity::view).toList());
    }

    private Job.@Nullable Result result(List<AttemptEntity> attempts) {
        if (spec.workload() instanceof Command) {
            Integer exitCode = attempts.isEmpty()
                    ? null
                    : attempts.get(attempts.size() - 1).view().exitCode();
            return exitCode == null ? null : Job.Result.ofCommand(exitCode);
        }
        String output = output().filter(BuiltIn::shared).orElse(outputId);
        return state != JobState.SUCCEEDED
                ? null
                : attempts.stream()
                        .flatMap(attempt -> attempt.computed().stream())
                        .reduce(Computed::plus)
                        .map(whole -> Job.Result.of(whole, output))
                        .orElse(null);
    }
}
