package dev.ridge.server.jobs;

import dev.ridge.api.Computed;
import dev.ridge.api.DeviceName;
import dev.ridge.api.Estimate;
import dev.ridge.api.Job;
import dev.ridge.api.Orders;
import dev.ridge.api.Outcome;
import dev.ridge.model.Limit;
import dev.ridge.model.Prediction;
import dev.ridge.placement.Plan;
import dev.ridge.workload.JobSpec;
import jakarta.persistence.Basic;
import jakarta.persistence.CascadeType;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.FetchType;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.hibernate.annotations.JdbcTypeCode;
import org.hibernate.annotations.Mutability;
import org.hibernate.type.SqlTypes;
import org.hibernate.type.descriptor.java.Immutability;
import org.jspecify.annotations.Nullable;

/** One run of a task. Its id fences it: once it has ended, nothing that an agent says of it counts. */
@Entity
@Table(name = "attempts")
class AttemptEntity {
    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    long id;

    @ManyToOne
    TaskEntity task;

    @OneToMany(mappedBy = "attempt", cascade = CascadeType.PERSIST)
    List<AllocationEntity> allocations = new ArrayList<>();

    String nodeId;
    double predictedSeconds;

    @Nullable
    Double lowSeconds;

    @Nullable
    Double highSeconds;

    @Enumerated(EnumType.STRING)
    @Nullable
    Limit limitedBy;

    @Enumerated(EnumType.STRING)
    Prediction.Basis basis;

    @Basic(fetch = FetchType.LAZY)
    @JdbcTypeCode(SqlTypes.JSON)
    @Mutability(Immutability.class)
    @Column(updatable = false)
    Estimate explanation;

    Instant startedAt;
    boolean stopping;

    @Nullable
    Instant endedAt;

    @JdbcTypeCode(SqlTypes.JSON)
    @Mutability(Immutability.class)
    @Nullable
    Outcome outcome;

    protected AttemptEntity() {}

    AttemptEntity(TaskEntity task, Plan.Start start, String nodeId, Instant now) {
        this.task = task;
        this.nodeId = nodeId;
        predictedSeconds = start.offer().prediction().seconds();
        lowSeconds = start.offer().prediction().lowSeconds();
        highSeconds = start.offer().prediction().highSeconds();
        limitedBy = start.offer().prediction().limit();
        basis = start.offer().prediction().basis();
        explanation = Estimate.of(start.explanation(), now);
        startedAt = now;
        allocations.add(new AllocationEntity(this, start.offer().device()));
    }

    void stop() {
        stopping = true;
    }

    /** The node's clock says when, as the report may be hours late; but only within what the server knows itself. */
    void end(Outcome how, Instant now) {
        Instant earliest = startedAt.plusMillis(Math.round(how.seconds() * 1000));
        Instant claimed = how.endedAt().isBefore(earliest) ? earliest : how.endedAt();
        endedAt = claimed.isAfter(now) ? now : claimed;
        outcome = how;
        allocations.forEach(AllocationEntity::release);
    }

    LiveAttempt live() {
        JobSpec spec = task.job.spec;
        Orders.Assignment assignment = new Orders.Assignment(
                id,
                task.job.id,
                allocations.get(0).deviceId,
                spec.workload(),
                spec.timeLimitSeconds(),
                task.part(),
                task.job.outputId);
        return new LiveAttempt(assignment, task.task(), nodeId, startedAt, predictedSeconds, stopping);
    }

    /** With all of the attempt's wall time accounted for. */
    Optional<Computed> computed() {
        Outcome how = outcome;
        return how == null
                ? Optional.empty()
                : Optional.ofNullable(how.computed())
                        .map(part -> new Computed(
                                part.checksum(),
                                part.norm(),
                                part.chunks(),
                                part.timing().within(how.seconds())));
    }

    Job.Attempt view() {
        List<DeviceName> devices =
                allocations.stream().map(AllocationEntity::name).toList();
        Optional<Outcome> how = Optional.ofNullable(outcome);
        return new Job.Attempt(
                id,
                task.items,
                devices,
                predictedSeconds,
                lowSeconds,
                highSeconds,
                basis,
                limitedBy,
                startedAt,
                endedAt,
                how.map(Outcome::ending).orElse(null),
                how.map(Outcome::reason).orElse(null),
                how.map(Outcome::seconds).orElse(null),
                how.map(Outcome::computed)
                        .map(computed -> computed.timing().computeSeconds())
                        .orElse(null),
                how.map(Outcome::exitCode).orElse(null));
    }
}
