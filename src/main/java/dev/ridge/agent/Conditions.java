package dev.ridge.agent;

import static java.util.Objects.requireNonNull;

import dev.ridge.agent.nvml.Nvml;
import dev.ridge.fleet.Hardware;
import dev.ridge.fleet.Stamp;
import dev.ridge.host.Threads;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Reads a device's set-up, and watches its clock while it works. */
final class Conditions {
    private static final long GLANCE_MILLIS = 250;
    private static final ScheduledExecutorService GLANCES =
            Executors.newSingleThreadScheduledExecutor(Threads.named("conditions"));

    private final Hardware device;
    private final @Nullable Nvml nvml;

    /** The conditions from its making to its {@link #end}. */
    final class Watch {
        private final AtomicReference<Stamp> seen = new AtomicReference<>(Stamp.of(device));
        private final Future<?> glancing = nvml == null
                ? CompletableFuture.completedFuture(null)
                : GLANCES.scheduleAtFixedRate(
                        () -> seen.accumulateAndGet(read(), Stamp::then),
                        GLANCE_MILLIS,
                        GLANCE_MILLIS,
                        TimeUnit.MILLISECONDS);

        Stamp end() {
            glancing.cancel(false);
            return requireNonNull(seen.get()).then(setUp());
        }
    }

    /** NVML is asked only about a GPU that was discovered. */
    Conditions(Hardware device, @Nullable Nvml nvml) {
        this.device = device;
        this.nvml = device.kind() == Hardware.Kind.GPU && device.declaredAs() == null ? nvml : null;
    }

    Stamp setUp() {
        return read().setUp();
    }

    Watch watch() {
        return new Watch();
    }

    private Stamp read() {
        return nvml == null ? Stamp.of(device) : nvml.stamp(device);
    }
}
