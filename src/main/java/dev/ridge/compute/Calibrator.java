package dev.ridge.compute;

import dev.ridge.api.ToWorker;
import dev.ridge.fleet.Peaks;
import dev.ridge.model.Calibration;
import dev.ridge.model.FftSample;
import dev.ridge.workload.Fft;
import dev.ridge.workload.Precision;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Measures a device: its peaks, then a sweep of FFTs that are run just as jobs are. */
public final class Calibrator {
    /** A slow device gets through less of the sweep, and not more time. */
    private static final double BUDGET_SECONDS = 20;

    private static final double SAMPLE_SECONDS = 0.08;
    private static final int STEADY_RUNS = 2;
    private static final int MAX_RUNS = 12;
    private static final double STILL_FASTER = 0.85;
    private static final double MAX_GROWTH = 500;

    /** One shape for each way in which FFTs differ in cost, the most common first. */
    private static final List<Fft> SWEEP = Stream.of(
                    shapes(Fft.Kind.C2C, 512L, 512L),
                    shapes(Fft.Kind.C2C, 1024L),
                    shapes(Fft.Kind.C2C, 64L, 64L, 64L),
                    shapes(Fft.Kind.C2C, 1L << 18),
                    shapes(Fft.Kind.R2C, 512L, 512L),
                    shapes(Fft.Kind.C2C, 360L, 300L),
                    shapes(Fft.Kind.C2C, 1009L),
                    shapes(Fft.Kind.C2R, 4096L),
                    shapes(Fft.Kind.C2C, 3000L))
            .flatMap(List::stream)
            .toList();

    private Calibrator() {}

    public static Calibration calibrate(Engine engine, ToWorker.Calibrate request) {
        Stopwatch watch = new Stopwatch();
        Peaks peaks = engine.measurePeaks();
        List<FftSample> sweep = new ArrayList<>();
        for (Fft shape : request.sweep() ? SWEEP : List.<Fft>of()) {
            if (watch.seconds() < BUDGET_SECONDS) {
                sweep.add(sample(engine, shape));
            }
        }
        return new Calibration(peaks, sweep, request.driver(), watch.seconds());
    }

    /**
     * Grows the count until a run is long enough to tell, and repeats it while it still gets faster: Java compiles as it
     * goes, and an idle card takes a moment to raise its clocks.
     */
    private static FftSample sample(Engine engine, Fft shape) {
        FftSample last = run(engine, shape);
        for (int runs = 0, steady = 0; runs < MAX_RUNS && steady < STEADY_RUNS; runs++) {
            double growth = Math.min(MAX_GROWTH, SAMPLE_SECONDS / last.timing().computeSeconds());
            FftSample next = run(engine, shape.times((long) Math.ceil(last.fft().count() * growth)));
            boolean telling = next.timing().computeSeconds() >= SAMPLE_SECONDS / 2
                    && secondsEach(next) > STILL_FASTER * secondsEach(last);
            last = telling && steady > 0 && secondsEach(last) < secondsEach(next) ? last : next;
            steady = telling ? steady + 1 : 0;
        }
        return last;
    }

    private static FftSample run(Engine engine, Fft fft) {
        return new FftSample(fft, engine.run(fft, done -> {}).timing());
    }

    private static double secondsEach(FftSample sample) {
        return sample.timing().computeSeconds() / sample.fft().count();
    }

    private static List<Fft> shapes(Fft.Kind kind, Long... dims) {
        return List.of(Fft.of(Precision.FP64, kind, dims), Fft.of(Precision.FP32, kind, dims));
    }
}
