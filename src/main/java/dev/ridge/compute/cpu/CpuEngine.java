package dev.ridge.compute.cpu;

import dev.ridge.api.FftResult;
import dev.ridge.compute.Engine;
import dev.ridge.compute.Signal;
import dev.ridge.compute.Stopwatch;
import dev.ridge.fleet.Peaks;
import dev.ridge.model.Timing;
import dev.ridge.workload.Fft;
import dev.ridge.workload.Precision;
import java.util.function.DoubleConsumer;
import org.visnow.jlargearrays.ConcurrencyUtils;

/** Runs jobs on all of the host's cores. */
public final class CpuEngine implements Engine {
    /** Enough to keep every core busy between two barriers, and little enough to stay near the caches. */
    private static final long CHUNK_POINTS = (1L << 18) * Cores.COUNT;

    private final long chunkPoints;

    public CpuEngine() {
        this(CHUNK_POINTS);
    }

    public CpuEngine(long chunkPoints) {
        this.chunkPoints = chunkPoints;
        // The cores are shared out by lines, so JTransforms must not share out each line again.
        ConcurrencyUtils.setNumberOfThreads(1);
    }

    @Override
    public void warmUp() {
        run(Fft.of(Precision.FP64, Fft.Kind.C2C, 64L, 512L).times(64), done -> {});
    }

    @Override
    public Peaks measurePeaks() {
        return CpuPeaks.measure();
    }

    @Override
    public FftResult run(Fft fft, DoubleConsumer progress) {
        Stopwatch whole = new Stopwatch();
        // With one axis there is one line an item, so a chunk needs an item for each core if it can afford them.
        long least = fft.dims().size() == 1 && fft.points() <= chunkPoints ? Cores.COUNT : 1;
        int capacity = (int) Math.min(fft.count(), Math.max(least, chunkPoints / fft.points()));
        CpuChunk chunk = new CpuChunk(fft, capacity);
        double setup = whole.seconds();
        double compute = 0;
        long chunks = 0;
        for (long first = 0; first < fft.count(); first += capacity, chunks++) {
            int items = (int) Math.min(capacity, fft.count() - first);
            chunk.generate(first, items);
            compute += Stopwatch.time(() -> chunk.transform(items));
            chunk.fold(first, items);
            progress.accept((double) (first + items) / fft.count());
        }
        Timing timing = new Timing(setup, whole.seconds() - setup - compute, compute);
        return Signal.result(fft, chunk.weightedSum(), chunk.squares(), chunks, timing);
    }
}
