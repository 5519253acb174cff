package dev.ridge.compute;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ridge.api.FromWorker;
import dev.ridge.api.Json;
import dev.ridge.api.ToWorker;
import dev.ridge.compute.cpu.CpuEngine;
import dev.ridge.compute.cuda.CudaInventory;
import dev.ridge.compute.cuda.GpuEngine;
import dev.ridge.fleet.Hardware;
import dev.ridge.formats.Failure;
import dev.ridge.host.Children;
import dev.ridge.host.Threads;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** The worker's side of its conversation with the agent. It lives no longer than its standard input stays open. */
public final class Worker {
    private static final double PROGRESS_EVERY_SECONDS = 0.1;

    private final PrintStream agent = new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8);
    private final BlockingQueue<String> requests = new LinkedBlockingQueue<>();
    private Stopwatch sinceProgress = new Stopwatch();

    public void listGpus() {
        reportingFailure(() -> say(new FromWorker.Found(CudaInventory.gpus())));
    }

    /** Serves the CPU, or the one GPU that {@code CUDA_VISIBLE_DEVICES} shows. It returns only after a failure. */
    public void serve(Hardware.Kind kind, boolean display) {
        Children.liveAsLongAsStdin(requests::add);
        reportingFailure(() -> {
            Engine engine = kind == Hardware.Kind.GPU ? GpuEngine.forCard(display) : new CpuEngine();
            engine.warmUp();
            say(new FromWorker.Warm());
            while (true) {
                say(answer(engine, Json.read(Threads.uninterrupted(requests::take), ToWorker.class)));
                // Gives a large job's memory back to the host.
                System.gc();
            }
        });
    }

    private FromWorker answer(Engine engine, ToWorker request) {
        if (request instanceof ToWorker.Test test) {
            return new FromWorker.Tested(SelfTest.of(engine, test.ffts()));
        }
        if (request instanceof ToWorker.Probe probe) {
            return new FromWorker.Probed(Calibrator.probe(engine, probe));
        }
        return request instanceof ToWorker.Calibrate calibrate
                ? new FromWorker.Calibrated(Calibrator.calibrate(engine, calibrate))
                : new FromWorker.Done(FileRun.run(engine, (ToWorker.Run) request, this::advanced));
    }

    private void advanced(double fraction) {
        if (sinceProgress.seconds() >= PROGRESS_EVERY_SECONDS) {
            sinceProgress = new Stopwatch();
            say(new FromWorker.Advanced(fraction));
        }
    }

    private void reportingFailure(Runnable work) {
        try {
            work.run();
        } catch (OutOfMemoryError e) {
            say(new FromWorker.Failed("The host has too little memory for this job."));
        } catch (RuntimeException | LinkageError e) {
            say(new FromWorker.Failed(Failure.describe(e)));
        }
    }

    private void say(FromWorker message) {
        agent.println(Json.write(message));
    }
}
