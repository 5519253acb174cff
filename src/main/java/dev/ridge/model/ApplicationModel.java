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

    /** One failure may be the job's own fault. After a second, the model has had its trial. */
    private static final int FAILED_TRIALS = 2;

    private final Map<String, Deque<ProgramRun>> runs = new TreeMap<>();
    private final Map<String, RunTimeLine> lines = new HashMap<>();
    private final Map<String, Integer> failures = new HashMap<>();

    void learn(ProgramRun run) {
        Deque<ProgramRun> recent = runs.computeIfAbsent(run.model(), model -> new ArrayDeque<>());
        recent.addLast(run);
        if (recent.size() > Measurement.REMEMBERED) {
            recent.removeFirst();
        }
        lines.remove(run.model());
    }

    void failed(String model) {
        failures.merge(model, 1, Integer::sum);
    }

    boolean triedOn(String model) {
        return runs.containsKey(model) || failures.getOrDefault(model, 0) >= FAILED_TRIALS;
    }

    Prediction predict(double units, Device device) {
        Deque<ProgramRun> own = runs.get(device.model());
        if (own != null) {
            return new Prediction(line(own).seconds(units), Basis.RUNS, own.size());
        }
        double strength = Strength.of(device).overall();
        if (runs.isEmpty()) {
            return new Prediction(GUESS_SECONDS / strength, Basis.GUESS, 0);
        }
        double onModestCard = Median.of(runs.values().stream()
                .mapToDouble(
                        other -> line(other).seconds(units) * other.getLast().strength()));
        return new Prediction(onModestCard / strength, Basis.OTHER_MODELS, 0);
    }

    private RunTimeLine line(Deque<ProgramRun> ofOneModel) {
        return lines.computeIfAbsent(ofOneModel.getLast().model(), model -> RunTimeLine.fit(ofOneModel));
    }
}
