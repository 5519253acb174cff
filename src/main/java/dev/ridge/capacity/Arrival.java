package dev.ridge.capacity;

import dev.ridge.model.Work;
import dev.ridge.workload.Requirements;
import org.jspecify.annotations.Nullable;

/** One job of a scenario. Its times are seconds from the scenario's start. */
public record Arrival(
        String id,
        double arrivalSeconds,
        Work.Program work,
        Requirements requires,
        String user,
        long priority,
        @Nullable Long timeLimitSeconds,
        @Nullable Double deadlineSeconds,
        boolean preemptible) {}
