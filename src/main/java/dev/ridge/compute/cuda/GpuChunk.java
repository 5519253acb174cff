package dev.ridge.compute.cuda;

import static java.util.Objects.requireNonNull;

import dev.ridge.workload.Fft;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/** Room on the GPU for some of a job's transforms, with the plans for a full chunk and for the job's last one. */
final class GpuChunk implements AutoCloseable {
    private final Deque<Runnable> releases = new ArrayDeque<>();
    private final Map<Long, CufftPlan> plans = new HashMap<>();
    private final long capacity;
    private final DeviceBuffer input;
    private final DeviceBuffer output;

    /** The largest chunk, of up to {@code bytes} a side, that the card has room for beside cuFFT's work area. */
    static GpuChunk fitting(Cufft cufft, Fft fft, long bytes) {
        long items = Math.max(1, Math.min(fft.count(), bytes / Math.max(fft.inputBytes(), fft.outputBytes())));
        while (true) {
            try {
                return new GpuChunk(cufft, fft, items);
            } catch (Cuda.TooMuch e) {
                if (items == 1) {
                    throw e;
                }
                items /= 2;
            }
        }
    }

    private GpuChunk(Cufft cufft, Fft fft, long capacity) {
        this.capacity = capacity;
        try {
            input = allocate(capacity * fft.inputBytes());
            output = allocate(capacity * fft.outputBytes());
            plan(cufft, fft, capacity);
            if (fft.count() % capacity != 0) {
                plan(cufft, fft, fft.count() % capacity);
            }
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    private DeviceBuffer allocate(long bytes) {
        DeviceBuffer buffer = new DeviceBuffer(bytes);
        releases.push(buffer::close);
        return buffer;
    }

    private void plan(Cufft cufft, Fft fft, long batch) {
        CufftPlan plan = new CufftPlan(cufft, fft, batch);
        releases.push(plan::close);
        plans.put(batch, plan);
    }

    long capacity() {
        return capacity;
    }

    DeviceBuffer input() {
        return input;
    }

    DeviceBuffer output() {
        return output;
    }

    void transform(long items) {
        requireNonNull(plans.get(items)).execute(input, output);
    }

    @Override
    public void close() {
        releases.forEach(Runnable::run);
    }
}
