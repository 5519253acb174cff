package dev.ridge.model;

import dev.ridge.model.Prediction.Basis;
import dev.ridge.workload.BuiltIn;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The run times of one type of built-in workload on one device: the roofline, times how far off that was for the
 * samples most like the job. Samples come from the calibration and from finished jobs. Of those of one shape the median
 * counts, so that a single disturbed run among several does no harm.
 */
final class KernelModel {
    /** The distance at which another shape counts an eighth as much as the very same one. */
    private static final double SAME = 0.02;

    /** Shorter samples are mostly noise. Longer ones count for more, up to {@link #AMPLE_SECONDS}. */
    private static final double TELLING_SECONDS = 0.002;

    private static final double AMPLE_SECONDS = 1;

    private List<Sample> sweep = List.of();
    private final Deque<Sample> jobs = new ArrayDeque<>();
    private List<Shape> computeShapes = List.of();
    private List<Shape> dataShapes = List.of();
    private @Nullable Strength fittedTo;

    /** The samples of one shape, as the logarithm of actual over roofline time. */
    private record Shape(String name, List<Double> traits, double logRatio, double weight, int runs) {}

    void calibrated(List<Sample> samples) {
        sweep = samples;
        fittedTo = null;
    }

    void learn(Sample sample) {
        jobs.addLast(sample);
        if (jobs.size() > Measurement.REMEMBERED) {
            jobs.removeFirst();
        }
        fittedTo = null;
    }

    Prediction predict(BuiltIn workload, Strength device, double fileSeconds) {
        fit(device);
        String name = shapeName(workload);
        List<Double> traits = workload.traits();
        Timing roofline = Roofline.of(workload, device);
        double seconds = setupSeconds(roofline)
                + roofline.computeSeconds() * correction(computeShapes, name, traits)
                + Math.max(fileSeconds, roofline.dataSeconds() * correction(dataShapes, name, traits));
        int runs = computeShapes.stream()
                .filter(shape -> shape.name().equals(name))
                .mapToInt(Shape::runs)
                .sum();
        Basis measured = runs > 0 || sweep.isEmpty() ? Basis.RUNS : Basis.CALIBRATION;
        return new Prediction(seconds, computeShapes.isEmpty() ? Basis.CATALOG : measured, runs);
    }

    private static double correction(List<Shape> shapes, String name, List<Double> traits) {
        double sum = 0;
        double total = 0;
        for (Shape shape : shapes) {
            double distance = shape.name().equals(name) ? 0 : 0.2;
            for (int i = 0; i < traits.size(); i++) {
                distance += Math.abs(traits.get(i) - shape.traits().get(i));
            }
            double weight = shape.weight() / Math.pow(SAME + distance, 3);
            sum += weight * shape.logRatio();
            total += weight;
        }
        return total == 0 ? 1 : Math.exp(sum / total);
    }

    /** The roofline votes too, so that the first job's set-up, which is often slow, is not taken for the rule. */
    private double setupSeconds(Timing roofline) {
        DoubleStream seen = jobs.stream().mapToDouble(job -> job.timing().setupSeconds());
        return Median.of(DoubleStream.concat(seen, DoubleStream.of(roofline.setupSeconds(), roofline.setupSeconds())));
    }

    private void fit(Strength device) {
        if (!device.equals(fittedTo)) {
            computeShapes = shapes(sample -> true, Timing::computeSeconds, device);
            // With files, the time for data is the disk's or the network's.
            dataShapes = shapes(
                    sample -> sample.workload().fileBytes() == 0
                            && sample.timing().dataSeconds() > 0,
                    Timing::dataSeconds,
                    device);
            fittedTo = device;
        }
    }

    private List<Shape> shapes(Predicate<Sample> usable, ToDoubleFunction<Timing> part, Strength device) {
        Map<String, Long> runs =
                jobs.stream().collect(Collectors.groupingBy(job -> shapeName(job.workload()), Collectors.counting()));
        return Stream.concat(sweep.stream(), jobs.stream())
                .filter(usable.and(sample -> sample.timing().computeSeconds() >= TELLING_SECONDS))
                .collect(Collectors.groupingBy(
                        sample -> shapeName(sample.workload()), TreeMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .map(shape -> shape(
                        shape.getValue(),
                        part,
                        device,
                        runs.getOrDefault(shape.getKey(), 0L).intValue()))
                .toList();
    }

    private static Shape shape(List<Sample> samples, ToDoubleFunction<Timing> part, Strength device, int runs) {
        // A long run says more than a short one, so those under a quarter of the longest are left out.
        double longest = Math.min(
                AMPLE_SECONDS,
                samples.stream()
                        .mapToDouble(sample -> sample.timing().computeSeconds())
                        .max()
                        .orElseThrow());
        double logRatio = Median.of(samples.stream()
                .filter(sample -> sample.timing().computeSeconds() >= longest / 4)
                .mapToDouble(sample -> Math.log(part.applyAsDouble(sample.timing())
                        / part.applyAsDouble(Roofline.of(sample.workload(), device)))));
        BuiltIn any = samples.get(0).workload();
        return new Shape(shapeName(any), any.traits(), logRatio, Math.sqrt(longest), runs);
    }

    /** A summary names all that changes the cost of one unit, and the amount. */
    private static String shapeName(BuiltIn workload) {
        return workload.times(1).summary();
    }
}
