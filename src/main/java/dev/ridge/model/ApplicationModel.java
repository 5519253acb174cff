package dev.ridge.model;

import dev.ridge.fleet.Device;
import dev.ridge.model.Measurement.ProgramRun;
import dev.ridge.model.Prediction.Basis;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** One application's run times on each model that it has been tried on. */
final class ApplicationModel {
    /** What a modest card is taken to need for a job of which nothing is known. */
    private static final double GUESS_SECONDS = 60;

    /** Failures are forgiven after this many successes elsewhere, as the program may have been rebuilt meanwhile. */
    private static final int FORGIVEN_AFTER = 32;

    /** A run that was cut off would have taken longer: this many times, for want of knowing. */
    private static final double BEYOND_LIMIT = 2;

    private final Map<String, Deque<ProgramRun>> runs = new TreeMap<>();
    private final Map<String, RunTimeLine> lines = new HashMap<>();
    private final Map<String, Integer> failures = new HashMap<>();
    private final Map<String, Double> leastSecondsPerUnit = new HashMap<>();
    private int successesSinceFailure;

    void learn(ProgramRun run) {
        // Before its first success anywhere, the fault may well have been the program's own. Each model gets one more
        // trial.
        if (runs.isEmpty() || ++successesSinceFailure == FORGIVEN_AFTER) {
            failures.replaceAll((model, count) -> 1);
        }
        Deque<ProgramRun> recent = runs.computeIfAbsent(run.model(), model -> new ArrayDeque<>());
        recent.addLast(run);
        if (recent.size() > Measurement.REMEMBERED) {
            recent.removeFirst();
        }
        lines.remove(run.model());
    }

    void learn(Measurement.ProgramFailure failure) {
        if (!runs.containsKey(failure.model())) {
            failures.merge(failure.model(), 1, Integer::sum);
            leastSecondsPerUnit.merge(failure.model(), failure.leastSecondsPerUnit(), Math::max);
            successesSinceFailure = 0;
        }
    }

    Prediction predict(double units, Device device) {
        Deque<ProgramRun> own = runs.get(device.model());
        if (own != null) {
            return new Prediction(line(own).seconds(units), Basis.RUNS, own.size());
        }
        double onModestCard = runs.isEmpty()
                ? GUESS_SECONDS
                : Median.of(runs.values().stream()
                        .mapToDouble(other ->
                                line(other).seconds(units) * other.getLast().strength()));
        double least = BEYOND_LIMIT * leastSecondsPerUnit.getOrDefault(device.model(), 0.0) * units;
        return new Prediction(
                Math.max(least, onModestCard / Strength.of(device).overall()),
                runs.isEmpty() ? Basis.GUESS : Basis.OTHER_MODELS,
                0,
                failures.getOrDefault(device.model(), 0));
    }

    private RunTimeLine line(Deque<ProgramRun> ofOneModel) {
        return lines.computeIfAbsent(ofOneModel.getLast().model(), model -> RunTimeLine.fit(ofOneModel));
    }
}
