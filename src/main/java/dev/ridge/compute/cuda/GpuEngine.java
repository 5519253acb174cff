package dev.ridge.compute.cuda;

import dev.ridge.api.FftResult;
import dev.ridge.compute.Engine;
import dev.ridge.compute.Stopwatch;
import dev.ridge.fleet.Peaks;
import dev.ridge.formats.Failure;
import dev.ridge.formats.Sizes;
import dev.ridge.model.Timing;
import dev.ridge.workload.Fft;
import dev.ridge.workload.Precision;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleConsumer;
import java.util.stream.Stream;

/** Runs jobs on one GPU. Data is made, transformed and summed there, so only the totals cross the bus. */
public final class GpuEngine implements Engine {
    /** Large enough that the start and the tail of each launch are lost in its run time. */
    private static final long CHUNK_BYTES = 2048 * Sizes.MIB;

    /** The host queues this many chunks ahead, so that a pause in it leaves the GPU busy. */
    private static final int CHUNKS_IN_FLIGHT = 16;

    private final Gpu gpu = new Gpu();
    private final Optional<Cufft> cufft = Cufft.load();
    private final List<GpuTimer> timers =
            Stream.generate(GpuTimer::new).limit(CHUNKS_IN_FLIGHT).toList();
    private final long chunkBytes;

    public GpuEngine() {
        this(CHUNK_BYTES);
    }

    public GpuEngine(long chunkBytes) {
        this.chunkBytes = chunkBytes;
    }

    @Override
    public void warmUp() {
        if (CudaInventory.gpus().get(0).fftObstacle().isEmpty()) {
            for (Precision precision : Precision.values()) {
                run(Fft.of(precision, Fft.Kind.C2C, 64L, 512L), done -> {});
            }
        }
    }

    @Override
    public Peaks measurePeaks() {
        return new GpuPeaks(gpu).measure();
    }

    @Override
    public FftResult run(Fft fft, DoubleConsumer progress) {
        Stopwatch whole = new Stopwatch();
        Cufft library = cufft.orElseThrow(() -> new Failure(Cufft.MISSING));
        try (GpuSignal signal = new GpuSignal(gpu, fft);
                GpuChunk chunk = GpuChunk.fitting(library, fft, Math.min(chunkBytes, gpu.freeBytes() / 4))) {
            double setup = whole.seconds();
            double compute = 0;
            long chunks = 0;
            for (long first = 0; first < fft.count(); first += chunk.capacity(), chunks++) {
                long items = Math.min(chunk.capacity(), fft.count() - first);
                GpuTimer timer = timers.get((int) (chunks % CHUNKS_IN_FLIGHT));
                compute += timer.collect();
                progress.accept((double) Math.max(0, chunks + 1 - CHUNKS_IN_FLIGHT) * chunk.capacity() / fft.count());
                signal.generate(chunk.input(), first, items);
                timer.around(() -> chunk.transform(items));
                signal.fold(chunk.output(), first, items);
            }
            compute += timers.stream().mapToDouble(GpuTimer::collect).sum();
            gpu.synchronize();
            return signal.result(chunks, new Timing(setup, Math.max(0, whole.seconds() - setup - compute), compute));
        }
    }
}
