package dev.ridge.cli;

import dev.ridge.formats.Sizes;
import dev.ridge.workload.Requirements;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that make a job's {@code requires}. */
final class RequirementOptions {
    @Option(names = "--gpus", order = 30, paramLabel = "N", description = "1 for a GPU, 0 for the CPU.")
    @Nullable
    Long gpus;

    @Option(
            names = {"--model", "--models"},
            order = 31,
            split = ",",
            paramLabel = "NAME",
            description = "Run only on one of these models, such as H100.")
    List<String> models = new ArrayList<>();

    @Option(
            names = "--min-memory",
            order = 32,
            paramLabel = "SIZE",
            description = "The least device memory, such as 16G or 16384 (MiB).")
    @Nullable
    String minMemory;

    @Option(
            names = "--min-compute-capability",
            order = 33,
            paramLabel = "CC",
            description = "The oldest architecture, such as 7.0.")
    @Nullable
    String minComputeCapability;

    @Option(names = "--ecc", order = 34, description = "Run only where ECC is on.")
    boolean ecc;

    @Option(names = "--fp64", order = 35, description = "Run only where double precision is supported.")
    boolean fp64;

    @Option(
            names = "--device",
            order = 36,
            split = ",",
            paramLabel = "ID",
            description = "Run only on one of these devices, by their whole ids.")
    List<String> devices = new ArrayList<>();

    Requirements applyTo(Requirements base) {
        return new Requirements(
                gpus != null ? gpus : base.gpus(),
                minMemory != null ? Long.valueOf(Sizes.parseMib(minMemory)) : base.minMemoryMib(),
                minComputeCapability != null ? minComputeCapability : base.minComputeCapability(),
                ecc ? Boolean.TRUE : base.ecc(),
                fp64 ? Boolean.TRUE : base.fp64(),
                models.isEmpty() ? base.models() : models,
                devices.isEmpty() ? base.devices() : devices);
    }
}
