package dev.ridge.placement;

import dev.ridge.model.Prediction;
import dev.ridge.model.Work;
import dev.ridge.workload.JobSpec;
import dev.ridge.workload.Requirements;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that placement needs to know of a job. Tasks with equal demands are one class, and are weighed once.
 *
 * @param split whether it may yet be shared among devices
 * @param failedOn the devices on which this part of a split job has failed
 */
public record Demand(
        Work work, Requirements requires, @Nullable Long timeLimitSeconds, boolean split, Set<String> failedOn) {
    public Demand(Work work, Requirements requires, @Nullable Long timeLimitSeconds) {
        this(work, requires, timeLimitSeconds, false, Set.of());
    }

    public static Demand of(JobSpec spec, String owner) {
        return new Demand(
                Work.of(spec.workload(), owner), spec.requires(), spec.timeLimitSeconds(), spec.split(), Set.of());
    }

    /** Some of a built-in job's items. */
    public Demand part(long items, Set<String> failures) {
        return new Demand(
                new Work.Kernel(((Work.Kernel) work).workload().times(items)),
                requires,
                timeLimitSeconds,
                false,
                failures);
    }

    /** How long a run that needs {@code seconds} would hold its device. */
    double held(double seconds) {
        return timeLimitSeconds == null ? seconds : Math.min(seconds, (double) timeLimitSeconds);
    }

    /** Whether a prediction is good enough to leave a device idle for. */
    boolean trusts(Prediction prediction) {
        return prediction.basis() != Prediction.Basis.GUESS
                && !(work instanceof Work.Program program && !program.named());
    }
}
