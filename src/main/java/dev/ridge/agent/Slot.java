package dev.ridge.agent;

import static java.util.Objects.requireNonNull;

import dev.ridge.api.Ending;
import dev.ridge.api.Errand;
import dev.ridge.api.FromWorker;
import dev.ridge.api.NodeReport;
import dev.ridge.api.Outcome;
import dev.ridge.api.ToWorker;
import dev.ridge.client.AgentClient;
import dev.ridge.fleet.Hardware;
import dev.ridge.fleet.Peaks;
import dev.ridge.formats.Durations;
import dev.ridge.formats.Failure;
import dev.ridge.formats.Numbers;
import dev.ridge.host.Log;
import dev.ridge.host.Threads;
import dev.ridge.model.Calibration;
import dev.ridge.model.Tuning;
import dev.ridge.workload.BuiltIn;
import dev.ridge.workload.Command;
import dev.ridge.workload.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One device, and the thread that does one thing at a time with it. It keeps a worker warm between built-in jobs. */
final class Slot {
    /** Commands often come in runs, and each would only send a fresh worker away again. */
    private static final Duration IDLE_BEFORE_WARMING = Duration.ofSeconds(3);

    private final Hardware device;
    private final String nodeId;
    private final Path scratch;
    private final AgentClient server;
    private final Conditions conditions;
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor(Threads.named("slot"));
    private volatile NodeReport.DeviceReport report;
    private volatile List<Tuning> tunings = List.of();
    private @Nullable WorkerProcess worker;
    private Future<?> warming = CompletableFuture.completedFuture(null);

    Slot(Hardware device, String nodeId, Path scratch, AgentClient server, Conditions conditions) {
        this.conditions = conditions;
        this.server = server;
        this.device = device;
        this.nodeId = nodeId;
        this.scratch = scratch;
        report = new NodeReport.DeviceReport(device, !device.runsKernels(), null, null, null);
    }

    void useTunings(List<Tuning> stored) {
        tunings = stored;
    }

    NodeReport.DeviceReport report() {
        NodeReport.DeviceReport last = report;
        return new NodeReport.DeviceReport(
                device, last.ready(), last.calibration(), last.problem(), conditions.setUp());
    }

    /** Starts the worker, and if {@code calibrate} has it measure the device in its turn. The device is then ready, come what may. */
    CompletableFuture<Void> prepare(boolean calibrate, CompletableFuture<Void> turn, Runnable whenReady) {
        return CompletableFuture.runAsync(
                () -> {
                    try {
                        WorkerProcess warm = warm();
                        report = new NodeReport.DeviceReport(
                                device, true, calibrate ? calibrate(warm, turn) : null, null, null);
                    } catch (Failure e) {
                        dismiss();
                        Log.warn(device.model() + " could not be prepared. " + e.getMessage());
                        report = new NodeReport.DeviceReport(device, true, null, e.getMessage(), null);
                    }
                    whenReady.run();
                },
                thread);
    }

    private Calibration calibrate(WorkerProcess warm, CompletableFuture<Void> turn) {
        turn.join();
        Log.info("Calibrating " + device.model());
        Conditions.Watch watch = conditions.watch();
        warm.ask(new ToWorker.Calibrate(
                device.fftObstacle().isEmpty(), device.setup().driver()));
        Calibration calibration;
        try {
            calibration = warm.expect(FromWorker.Calibrated.class).calibration().under(watch.end());
        } finally {
            watch.end();
        }
        tunings = calibration.tunings();
        Peaks peaks = calibration.peaks();
        Log.info("Calibrated " + device.model() + " in " + Durations.format(calibration.seconds()) + ": "
                + Numbers.brief(peaks.copyGbs()) + " GB/s, " + Numbers.brief(peaks.fp32Gflops()) + " GFLOP/s in FP32, "
                + Numbers.brief(peaks.fp64Gflops()) + " in FP64");
        return calibration;
    }

    /** Returns when the errand is done, or has failed. */
    Errand.Result run(Errand errand, Runnable afterCalibration) {
        BuiltIn slice = errand.slice();
        if (slice == null) {
            prepare(true, CompletableFuture.completedFuture(null), afterCalibration)
                    .join();
            return new Errand.Result(null, null);
        }
        return CompletableFuture.supplyAsync(() -> probe(slice, errand.seconds()), thread)
                .join();
    }

    private Errand.Result probe(BuiltIn slice, double seconds) {
        Conditions.Watch watch = conditions.watch();
        try {
            WorkerProcess warm = warm();
            warm.ask(new ToWorker.Probe(slice, seconds, tunings));
            return new Errand.Result(warm.expect(FromWorker.Probed.class).sample(), watch.end());
        } catch (Failure e) {
            // The job itself will meet the same fault, and report it.
            dismiss();
            return new Errand.Result(null, watch.end());
        }
    }

    /** A command may have {@code others} of the node's devices too, or share this one with other commands. */
    void start(HeldAttempt attempt, List<Slot> others) {
        List<CompletableFuture<Hardware>> lent =
                others.stream().map(other -> other.lend(attempt)).toList();
        HeldAttempt.Run run = () -> {
            if (attempt.stopping()) {
                return attempt.bare(Ending.CANCELLED, null);
            }
            Workload workload = attempt.assignment().workload();
            return workload instanceof Command command ? run(attempt, command, lent) : run(attempt, (BuiltIn) workload);
        };
        if (attempt.assignment().shared()) {
            Threads.start("shared", () -> attempt.endWith(run));
        } else {
            occupy(attempt, run);
        }
    }

    /** Clears the device for a command that another slot runs, and keeps it clear until that has ended. */
    private CompletableFuture<Hardware> lend(HeldAttempt attempt) {
        CompletableFuture<Hardware> clear = new CompletableFuture<>();
        thread.execute(() -> {
            warming.cancel(false);
            dismiss();
            clear.complete(device);
            while (attempt.outcome() == null) {
                attempt.awaitEnd(Duration.ofHours(1));
            }
            warmSoon();
        });
        return clear;
    }

    /** A device that is still running an earlier agent's command is ready as it is. */
    void adopt(HeldAttempt attempt) {
        report = new NodeReport.DeviceReport(device, true, null, null, null);
        occupy(attempt, () -> new Supervisor(attempt, nodeId).adopt());
    }

    /** The same for a further device of such a command. */
    void keepFor(HeldAttempt attempt) {
        report = new NodeReport.DeviceReport(device, true, null, null, null);
        lend(attempt).join();
    }

    private void occupy(HeldAttempt attempt, HeldAttempt.Run run) {
        thread.execute(() -> {
            warming.cancel(false);
            Conditions.Watch watch = conditions.watch();
            attempt.endWith(() -> run.outcome().under(watch.end()));
            watch.end();
            warmSoon();
        });
    }

    private void warmSoon() {
        if (device.runsKernels()) {
            warming = thread.schedule(this::warmAgain, IDLE_BEFORE_WARMING.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    private Outcome run(HeldAttempt attempt, Command command, List<CompletableFuture<Hardware>> lent)
            throws IOException {
        if (device.kind() == Hardware.Kind.GPU) {
            dismiss();
        }
        return new Supervisor(attempt, nodeId)
                .run(
                        command,
                        Stream.concat(Stream.of(device), lent.stream().map(CompletableFuture::join))
                                .toList());
    }

    private Outcome run(HeldAttempt attempt, BuiltIn workload) throws IOException {
        boolean cold = cold();
        boolean succeeded = false;
        try {
            Outcome outcome = new BuiltInRun(attempt, workload, server).on(started(), cold, device, tunings);
            succeeded = outcome.ending() == Ending.SUCCEEDED;
            return outcome;
        } finally {
            if (!succeeded) {
                dismiss();
            }
        }
    }

    private boolean cold() {
        return worker == null || !worker.alive();
    }

    private WorkerProcess started() {
        if (cold()) {
            worker = WorkerProcess.serving(device, scratch);
        }
        return requireNonNull(worker);
    }

    private WorkerProcess warm() {
        boolean cold = cold();
        WorkerProcess running = started();
        if (cold) {
            running.expect(FromWorker.Warm.class);
        }
        return running;
    }

    private void warmAgain() {
        try {
            warm();
        } catch (Failure e) {
            dismiss();
            Log.warn("The worker for " + device.model() + " does not start. " + e.getMessage());
        }
    }

    private void dismiss() {
        if (worker != null) {
            worker.close();
            worker = null;
        }
    }
}
