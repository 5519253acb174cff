package dev.ridge.model;

import org.jspecify.annotations.Nullable;

/** One application's latest runs on one model, with one number of GPUs. */
final class RunTimes {
    static final int REMEMBERED = 64;

    private final Recent<RunTimeCurve.Point> runs = new Recent<>(REMEMBERED);
    private long total;
    private int importedSinceOwn = REMEMBERED;
    private @Nullable RunTimeCurve curve;

    void add(double units, double seconds, boolean imported) {
        runs.add(new RunTimeCurve.Point(units, seconds, 1));
        importedSinceOwn = imported ? Math.min(REMEMBERED, importedSinceOwn + 1) : 0;
        total++;
        curve = null;
    }

    long total() {
        return total;
    }

    int count() {
        return runs.size();
    }

    Prediction.Basis basis() {
        return importedSinceOwn < REMEMBERED ? Prediction.Basis.RUNS : Prediction.Basis.IMPORTED;
    }

    RunTimeCurve curve() {
        if (curve == null) {
            curve = new RunTimeCurve(runs.stream().toList());
        }
        return curve;
    }
}
