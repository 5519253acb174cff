package dev.ridge.compute;

import dev.ridge.api.FftResult;
import dev.ridge.fleet.Peaks;
import dev.ridge.workload.Fft;
import java.util.function.DoubleConsumer;

/** A device that computes. For use by the thread that opened it. */
public interface Engine {
    /** Pays the costs that only a process's first job would have. */
    void warmUp();

    Peaks measurePeaks();

    /** Runs the whole job, and tells {@code progress} the share that is done after each chunk. */
    FftResult run(Fft fft, DoubleConsumer progress);
}
