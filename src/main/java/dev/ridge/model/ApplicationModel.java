package dev.ridge.model;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** One application's run times and failures, on each model that it has been tried on. */
final class ApplicationModel {
    /** Failures are forgiven after this many successes elsewhere, as the program may have been rebuilt meanwhile. */
    private static final int FORGIVEN_AFTER = 32;

    /** A run that was cut off would have taken longer: this many times, for want of knowing. */
    private static final double BEYOND_LIMIT = 2;

    /** Until runs show how it scales, twice the GPUs are taken to be 1.7 times as fast, give or take. */
    private static final LogFactor DOUBLING = new LogFactor(-Math.log(1.7), 0.6);

    private final Map<String, NavigableMap<Integer, RunTimes>> times = new TreeMap<>();
    private final Map<String, Integer> failures = new HashMap<>();
    private final Map<String, Double> leastSecondsPerUnit = new HashMap<>();
    private int successesSinceFailure;
    private long successes;
    private double unitsDone;
    private @Nullable Map<String, Double> profile;

    Applications.News learn(String model, Work.Program program, double seconds, boolean imported) {
        // Before its first success anywhere, the fault may well have been the program's own. Each model gets one more
        // trial.
        if (successes++ == 0 || ++successesSinceFailure == FORGIVEN_AFTER) {
            failures.replaceAll((failed, count) -> 1);
        }
        RunTimes runs = times.computeIfAbsent(model, key -> new TreeMap<>())
                .computeIfAbsent(program.gpus(), key -> new RunTimes());
        runs.add(program.units(), seconds, imported);
        unitsDone += program.units();
        boolean news = Long.bitCount(runs.total()) == 1 || successesSinceFailure == FORGIVEN_AFTER;
        profile = news ? null : profile;
        return runs.total() == 1
                ? Applications.News.TO_ALL
                : news ? Applications.News.TO_APPLICATION : Applications.News.TO_MODEL;
    }

    void failed(String model, double leastPerUnit) {
        if (!times.containsKey(model)) {
            failures.merge(model, 1, Integer::sum);
            leastSecondsPerUnit.merge(model, leastPerUnit, Math::max);
            successesSinceFailure = 0;
        }
    }

    long successes() {
        return successes;
    }

    double unitsDone() {
        return unitsDone;
    }

    int failures(String model) {
        return times.containsKey(model) ? 0 : failures.getOrDefault(model, 0);
    }

    double leastSeconds(String model, double units) {
        return times.containsKey(model) ? 0 : BEYOND_LIMIT * leastSecondsPerUnit.getOrDefault(model, 0.0) * units;
    }

    Optional<RunTimes> runs(String model, int gpus) {
        return Optional.ofNullable(times.get(model)).map(byGpus -> byGpus.get(gpus));
    }

    /** The logarithm of a job's seconds on each model that has run the application. */
    Map<String, LogFactor> onEachModel(double units, int gpus) {
        Map<String, LogFactor> seconds = new TreeMap<>();
        times.forEach((model, byGpus) -> {
            Map.Entry<Integer, RunTimes> nearest = Collections.min(
                    byGpus.entrySet(),
                    Comparator.comparingDouble(tried -> Math.abs(Math.log((double) tried.getKey() / gpus))));
            seconds.put(model, nearest.getValue().curve().at(units).times(scaling(nearest.getKey(), gpus, units)));
        });
        return seconds;
    }

    /** The same for a job of its usual size on one GPU, for other applications to borrow. */
    Map<String, Double> profile() {
        if (profile == null) {
            double units = Median.of(times.values().stream()
                    .mapToDouble(
                            byGpus -> byGpus.firstEntry().getValue().curve().usualUnits()));
            profile = onEachModel(units, 1).entrySet().stream()
                    .collect(Collectors.toMap(
                            Map.Entry::getKey, each -> each.getValue().value()));
        }
        return profile;
    }

    int models() {
        return times.size();
    }

    /** What going from one number of GPUs to another does to the time: as measured on any model, or else as its widest measured step suggests. */
    LogFactor scaling(int from, int to, double units) {
        if (from == to) {
            return new LogFactor(0, 0);
        }
        double doublings = Math.log((double) to / from) / Math.log(2);
        List<NavigableMap<Integer, RunTimes>> scaled =
                times.values().stream().filter(byGpus -> byGpus.size() > 1).toList();
        double[] measured = scaled.stream()
                .filter(byGpus -> byGpus.containsKey(from) && byGpus.containsKey(to))
                .mapToDouble(byGpus -> step(byGpus, from, to, units))
                .toArray();
        if (measured.length > 0) {
            return new LogFactor(Median.of(DoubleStream.of(measured)), DOUBLING.margin() / 2);
        }
        double perDoubling = scaled.isEmpty()
                ? DOUBLING.value()
                : Median.of(scaled.stream()
                        .mapToDouble(byGpus -> step(byGpus, byGpus.firstKey(), byGpus.lastKey(), units)
                                * Math.log(2)
                                / Math.log((double) byGpus.lastKey() / byGpus.firstKey())));
        return new LogFactor(
                perDoubling * doublings, DOUBLING.margin() * Math.abs(doublings) / (scaled.isEmpty() ? 1 : 2));
    }

    private static double step(Map<Integer, RunTimes> byGpus, int from, int to, double units) {
        return requireNonNull(byGpus.get(to)).curve().at(units).value()
                - requireNonNull(byGpus.get(from)).curve().at(units).value();
    }
}
