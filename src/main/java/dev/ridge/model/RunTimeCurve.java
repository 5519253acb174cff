package dev.ridge.model;

import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Run time against units: a start-up time plus a power of the units, which is the first unless the runs clearly show
 * another. Where the runs of some size depart from that by more than their noise, the curve follows them.
 */
final class RunTimeCurve {
    /** Runs within a quarter of an octave of each other are one size. */
    private static final double SIZES_PER_OCTAVE = 4;

    private static final double[] POWERS = {0.5, 0.75, 1.15, 1.3, 1.5, 2, 3};

    /** Sizes closer than this say more about noise than about the slope. */
    private static final double DISTINCT_SIZES = 1.5;

    /** Noise can make more work look free, which would send a huge job anywhere. */
    private static final double LEAST_GROWING_SHARE = 0.05;

    /** A relative error up to this counts in full, and a larger one for less. */
    private static final double USUAL_ERROR = 0.05;

    /** How much runs of one size differ until their own scatter is known. */
    private static final double USUAL_DEVIATION = 0.12;

    private static final double WILD = Math.log(2);
    private static final int ROUNDS = 6;

    private final Law law;
    private final double[] logUnits;
    private final double[] departures;
    private final double noise;
    private final double betweenSizes;
    private final int runs;

    /** One run, or the median of the runs of one size. */
    record Point(double units, double seconds, int runs) {}

    private record Law(double startUp, double scale, double power) {
        double seconds(double units) {
            return startUp + scale * (power == 1 ? units : Math.pow(units, power));
        }

        double error(Point point) {
            return Math.log(point.seconds() / seconds(point.units()));
        }

        double loss(List<Point> points) {
            return points.stream()
                    .mapToDouble(point -> Math.min(WILD, Math.abs(error(point))))
                    .sum();
        }
    }

    RunTimeCurve(List<Point> all) {
        runs = all.size();
        Collection<List<Point>> groups = all.stream()
                .collect(Collectors.groupingBy(
                        run -> Math.round(SIZES_PER_OCTAVE * Math.log(run.units()) / Math.log(2)),
                        TreeMap::new,
                        Collectors.toList()))
                .values();
        List<Point> sizes = groups.stream().map(RunTimeCurve::middle).toList();
        law = bestLaw(sizes);
        List<Point> credible = sizes.stream()
                .filter(size -> size.runs() > 2 || sizes.size() < 4 || Math.abs(law.error(size)) < WILD)
                .toList();
        List<Point> knots = credible.isEmpty() ? sizes : credible;
        double[] scatter = groups.stream()
                .filter(group -> group.size() > 1)
                .flatMapToDouble(this::scatter)
                .toArray();
        double seen = scatter.length == 0 ? 0 : Median.deviation(DoubleStream.of(scatter));
        double misfit = Math.sqrt(knots.stream()
                .mapToDouble(size -> Math.pow(law.error(size), 2))
                .average()
                .orElseThrow());
        // Without repeats, noise is only known to be no greater than the misfit.
        double known = scatter.length > 0 ? seen : misfit;
        double freedom = scatter.length > 0 ? scatter.length : Math.max(0, sizes.size() - 2);
        noise = Math.sqrt((USUAL_DEVIATION * USUAL_DEVIATION + freedom * known * known) / (1 + freedom));
        double real = Math.max(
                0,
                misfit * misfit
                        - seen
                                * seen
                                * knots.stream()
                                        .mapToDouble(size -> 1.0 / size.runs())
                                        .average()
                                        .orElseThrow());
        betweenSizes = Math.sqrt(real);
        logUnits = knots.stream().mapToDouble(size -> Math.log(size.units())).toArray();
        departures = knots.stream()
                .mapToDouble(size -> real == 0 ? 0 : law.error(size) * real / (real + seen * seen / size.runs()))
                .toArray();
    }

    /** The logarithm of the seconds. Far from any size that has run, the margin grows. */
    LogFactor at(double units) {
        double place = Math.log(units);
        int found = Arrays.binarySearch(logUnits, place);
        int above = Math.min(logUnits.length - 1, found >= 0 ? found : -found - 1);
        int below = Math.max(0, found >= 0 ? found : -found - 2);
        double share = above == below ? 0 : (place - logUnits[below]) / (logUnits[above] - logUnits[below]);
        double beyond = above == below ? Math.abs(place - logUnits[above]) : 0;
        double unseen =
                Math.hypot(betweenSizes * Math.sqrt(share * (1 - share)), beyond * (logUnits.length == 1 ? 0.25 : 0.1));
        return new LogFactor(
                Math.log(law.seconds(units)) + departures[below] + share * (departures[above] - departures[below]),
                LogFactor.DEVIATIONS * Math.hypot(noise * Math.sqrt(1 + 1.0 / runs), unseen));
    }

    boolean mostlyStartUp(double units) {
        return law.startUp() > law.seconds(units) / 2;
    }

    /** A size in the middle of those that have run. */
    double usualUnits() {
        return Math.exp(logUnits[logUnits.length / 2]);
    }

    private DoubleStream scatter(List<Point> group) {
        double middle = Median.of(group.stream().mapToDouble(law::error));
        // The middle one of an odd number is its own median, and says nothing of noise.
        return group.stream()
                .mapToDouble(run -> Math.abs(law.error(run) - middle) * Math.sqrt(group.size() / (group.size() - 1.0)))
                .sorted()
                .skip(group.size() % 2);
    }

    private static Point middle(List<Point> group) {
        double units = Median.of(group.stream().mapToDouble(Point::units));
        return new Point(
                units, units * Median.of(group.stream().mapToDouble(run -> run.seconds() / run.units())), group.size());
    }

    private static Law bestLaw(List<Point> sizes) {
        Law proportional = new Law(0, Median.of(sizes.stream().mapToDouble(size -> size.seconds() / size.units())), 1);
        if (sizes.get(sizes.size() - 1).units() < DISTINCT_SIZES * sizes.get(0).units()) {
            return proportional;
        }
        Law line = fit(sizes, 1);
        double loss = line.loss(sizes);
        if (sizes.size() < 3 || loss < sizes.size() * USUAL_ERROR / 2) {
            return line;
        }
        Law curve = DoubleStream.of(POWERS)
                .mapToObj(power -> fit(sizes, power))
                .min(Comparator.comparingDouble(law -> law.loss(sizes)))
                .orElseThrow();
        return curve.loss(sizes) < 0.6 * loss ? curve : line;
    }

    /** Least relative error, with neither part negative. */
    private static Law fit(List<Point> sizes, double power) {
        double[] work = sizes.stream()
                .mapToDouble(size -> Math.pow(size.units(), power))
                .toArray();
        double[] rates = IntStream.range(0, work.length)
                .mapToDouble(i -> sizes.get(i).seconds() / work[i])
                .toArray();
        double least = LEAST_GROWING_SHARE * DoubleStream.of(rates).min().orElseThrow();
        Law law = new Law(0, Median.of(DoubleStream.of(rates)), power);
        for (int round = 0; round < ROUNDS; round++) {
            double[] weights = new double[work.length];
            double total = 0;
            double meanWork = 0;
            double meanSeconds = 0;
            for (int i = 0; i < work.length; i++) {
                Point size = sizes.get(i);
                double expected = law.startUp() + law.scale() * work[i];
                double larger = Math.max(expected, size.seconds());
                weights[i] = Math.sqrt(size.runs())
                        / (larger * larger)
                        / (round == 0 ? 1 : Math.max(USUAL_ERROR, Math.abs(Math.log(size.seconds() / expected))));
                total += weights[i];
                meanWork += weights[i] * work[i];
                meanSeconds += weights[i] * size.seconds();
            }
            meanWork /= total;
            meanSeconds /= total;
            double covariance = 0;
            double variance = 0;
            for (int i = 0; i < work.length; i++) {
                covariance += weights[i] * (work[i] - meanWork) * (sizes.get(i).seconds() - meanSeconds);
                variance += weights[i] * (work[i] - meanWork) * (work[i] - meanWork);
            }
            double scale = Math.max(least, covariance / variance);
            double startUp = meanSeconds - scale * meanWork;
            law = startUp > 0 ? new Law(startUp, scale, power) : new Law(0, Median.of(DoubleStream.of(rates)), power);
        }
        return law;
    }
}
