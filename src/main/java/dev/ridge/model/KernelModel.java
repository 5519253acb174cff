package dev.ridge.model;

import dev.ridge.model.Prediction.Basis;
import dev.ridge.workload.Factors;
import dev.ridge.workload.Fft;
import dev.ridge.workload.Precision;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * FFT run times on one device: the prior, times how far off the prior was for the samples most like the job. Samples
 * come from the calibration sweep and from finished jobs. Of those of one shape the median counts, so that a single
 * disturbed run among several does no harm.
 */
final class FftModel {
    /** The distance at which another shape counts half as much as the very same one. */
    private static final double SAME = 0.02;

    /** Shorter samples are mostly noise. Longer ones count in proportion, up to {@link #AMPLE_SECONDS}. */
    private static final double TELLING_SECONDS = 0.002;

    private static final double AMPLE_SECONDS = 1;

    private List<FftSample> sweep = List.of();
    private final Deque<FftSample> jobs = new ArrayDeque<>();
    private List<Shape> shapes = List.of();
    private @Nullable Strength fittedTo;

    /** The samples of one shape, as logarithms of actual over prior time. */
    private record Shape(Fft fft, Features features, double compute, double data, double weight, int runs) {}

    private record Features(double logPoints, int rank, Factors factors, Precision precision, Fft.Kind kind) {
        Features(Fft fft) {
            this(Math.log((double) fft.points()), fft.dims().size(), fft.factors(), fft.precision(), fft.kind());
        }

        double distance(Features other) {
            return 0.15 * Math.abs(logPoints - other.logPoints)
                    + 0.4 * Math.abs(rank - other.rank)
                    + 0.5 * Math.abs(factors.compareTo(other.factors))
                    + (precision == other.precision ? 0 : 1)
                    + (kind == other.kind ? 0 : 0.3)
                    + ((kind == Fft.Kind.C2C) == (other.kind == Fft.Kind.C2C) ? 0 : 0.4);
        }
    }

    void calibrated(List<FftSample> samples) {
        sweep = samples;
        fittedTo = null;
    }

    void learn(FftSample sample) {
        jobs.addLast(sample);
        if (jobs.size() > Measurement.REMEMBERED) {
            jobs.removeFirst();
        }
        fittedTo = null;
    }

    Prediction predict(Fft fft, Strength device) {
        fit(device);
        Features features = new Features(fft);
        double compute = 0;
        double data = 0;
        double total = 0;
        int runs = 0;
        for (Shape shape : shapes) {
            boolean same = shapeOf(fft).equals(shape.fft());
            double distance = same ? 0 : 0.2 + features.distance(shape.features());
            double weight = shape.weight() / Math.pow(SAME + distance, 3);
            compute += weight * shape.compute();
            data += weight * shape.data();
            total += weight;
            runs += same ? shape.runs() : 0;
        }
        Timing prior = FftPrior.of(fft, device);
        if (total == 0) {
            return new Prediction(prior.seconds(), Basis.CATALOG, 0);
        }
        double seconds = setupSeconds(prior)
                + prior.computeSeconds() * Math.exp(compute / total)
                + prior.dataSeconds() * Math.exp(data / total);
        return new Prediction(seconds, runs > 0 || sweep.isEmpty() ? Basis.RUNS : Basis.CALIBRATION, runs);
    }

    /** The prior votes too, so that the first job's set-up, which is often slow, is not taken for the rule. */
    private double setupSeconds(Timing prior) {
        DoubleStream seen = jobs.stream().mapToDouble(job -> job.timing().setupSeconds());
        return Median.of(DoubleStream.concat(seen, DoubleStream.of(prior.setupSeconds(), prior.setupSeconds())));
    }

    private void fit(Strength device) {
        if (device.equals(fittedTo)) {
            return;
        }
        Map<Fft, List<FftSample>> byShape = new LinkedHashMap<>();
        Stream.concat(sweep.stream(), jobs.stream())
                .filter(sample -> sample.timing().computeSeconds() >= TELLING_SECONDS
                        && sample.timing().dataSeconds() > 0)
                .forEach(sample -> byShape.computeIfAbsent(shapeOf(sample.fft()), key -> new ArrayList<>())
                        .add(sample));
        shapes = byShape.entrySet().stream()
                .map(entry -> shape(entry.getKey(), entry.getValue(), device))
                .toList();
        fittedTo = device;
    }

    private Shape shape(Fft fft, List<FftSample> samples, Strength device) {
        // A long run says more than a short one, so those under a quarter of the longest are left out.
        double longest = Math.min(
                AMPLE_SECONDS,
                samples.stream()
                        .mapToDouble(sample -> sample.timing().computeSeconds())
                        .max()
                        .orElseThrow());
        List<FftSample> telling = samples.stream()
                .filter(sample -> sample.timing().computeSeconds() >= longest / 4)
                .toList();
        return new Shape(
                fft,
                new Features(fft),
                logRatio(telling, device, Timing::computeSeconds),
                logRatio(telling, device, Timing::dataSeconds),
                Math.sqrt(longest),
                (int) jobs.stream()
                        .filter(job -> shapeOf(job.fft()).equals(fft))
                        .count());
    }

    private static double logRatio(List<FftSample> samples, Strength device, ToDoubleFunction<Timing> part) {
        return Median.of(samples.stream()
                .mapToDouble(sample -> Math.log(
                        part.applyAsDouble(sample.timing()) / part.applyAsDouble(FftPrior.of(sample.fft(), device)))));
    }

    /** Direction, count and seed do not change the cost of one transform. */
    private static Fft shapeOf(Fft fft) {
        return new Fft(fft.dims(), fft.precision(), fft.kind(), Fft.Direction.FORWARD, 1, 0);
    }
}
