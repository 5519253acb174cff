package dev.ridge.compute;

import dev.ridge.api.ToWorker;
import dev.ridge.fleet.Peaks;
import dev.ridge.model.Calibration;
import dev.ridge.model.FftSample;
import dev.ridge.model.Timing;
import dev.ridge.workload.Fft;
import dev.ridge.workload.Precision;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Measures a device: its peaks, then a sweep of FFTs that are run just as jobs are. */
public final class Calibrator {
    /** A slow device gets through less of the sweep, and not more time. */
    private static final double BUDGET_SECONDS = 20;

    private static final double SAMPLE_SECONDS = 0.1;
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

    /** Grows the count until a run is long enough to tell. The first run never counts: it loads and compiles code. */
    private static FftSample sample(Engine engine, Fft shape) {
        Fft fft = shape;
        Timing timing = engine.run(fft, done -> {}).timing();
        do {
            double growth = Math.min(MAX_GROWTH, SAMPLE_SECONDS / timing.computeSeconds());
            fft = fft.times((long) Math.ceil(fft.count() * growth));
            timing = engine.run(fft, done -> {}).timing();
        } while (timing.computeSeconds() < 0.6 * SAMPLE_SECONDS);
        return new FftSample(fft, timing);
    }

    private static List<Fft> shapes(Fft.Kind kind, Long... dims) {
        return List.of(Fft.of(Precision.FP64, kind, dims), Fft.of(Precision.FP32, kind, dims));
    }
}
