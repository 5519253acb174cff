package dev.ridge.compute.cuda;

import dev.ridge.compute.Engine;
import dev.ridge.formats.Failure;
import dev.ridge.workload.Debayer;
import dev.ridge.workload.Fft;
import dev.ridge.workload.Nbody;
import dev.ridge.workload.Stencil;
import java.util.ArrayDeque;
import java.util.Deque;

/** One workload on the GPU, with room for a chunk of items. Its methods queue work and do not wait for it. */
abstract class GpuWork implements AutoCloseable {
    private final Deque<Runnable> releases = new ArrayDeque<>();
    private long capacity;

    /** The largest chunk, of up to {@code items}, that the card and its libraries have room for. */
    static GpuWork fitting(Gpu gpu, Engine.Run run, long items) {
        for (long wanted = items; ; wanted /= 2) {
            GpuWork work = of(gpu, run);
            try {
                work.capacity = wanted;
                work.allocate(wanted);
                return work;
            } catch (Failure e) {
                work.close();
                if (wanted == 1 || !(e instanceof Cuda.TooMuch)) {
                    throw e;
                }
            }
        }
    }

    private static GpuWork of(Gpu gpu, Engine.Run run) {
        if (run.workload() instanceof Fft fft) {
            return new GpuFft(gpu, fft, run.part().items());
        }
        if (run.workload() instanceof Debayer debayer) {
            return new GpuDebayer(gpu, debayer, run.tunings());
        }
        return run.workload() instanceof Nbody nbody
                ? new GpuNbody(gpu, nbody, run.tunings())
                : new GpuStencil(gpu, (Stencil) run.workload(), run.tunings());
    }

    final long capacity() {
        return capacity;
    }

    /** Takes what {@code items} need. */
    abstract void allocate(long items);

    abstract DeviceBuffer input();

    /** Readies the input, which is uniform noise if it was {@code generated}. This is not timed as computing. */
    void prepare(long items, boolean generated) {}

    abstract void step(long items);

    /** Completes the output after the last step, and returns it. */
    abstract DeviceBuffer finish();

    final DeviceBuffer buffer(long bytes) {
        DeviceBuffer buffer = new DeviceBuffer(bytes);
        onClose(buffer::close);
        return buffer;
    }

    final void onClose(Runnable release) {
        releases.push(release);
    }

    @Override
    public final void close() {
        releases.forEach(Runnable::run);
    }
}
