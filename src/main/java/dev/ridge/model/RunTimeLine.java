package dev.ridge.model;

import dev.ridge.model.Measurement.ProgramRun;
import java.util.Collection;
import java.util.stream.DoubleStream;

/** One application's run time on one model: a start-up time, plus a time for each unit. */
record RunTimeLine(double startUpSeconds, double secondsPerUnit) {

    /** Sizes closer than this say more about noise than about the slope. */
    private static final double DISTINCT_SIZES = 1.5;

    private static final double LEAST_GROWING_SHARE = 0.05;

    /** The median of the slopes between pairs of runs (Theil-Sen); through the origin while all are of one size. */
    static RunTimeLine fit(Collection<ProgramRun> runs) {
        double[] slopes = runs.stream()
                .flatMapToDouble(small -> runs.stream()
                        .filter(large -> large.units() >= DISTINCT_SIZES * small.units())
                        .mapToDouble(large -> (large.seconds() - small.seconds()) / (large.units() - small.units())))
                .toArray();
        double proportional = Median.of(runs.stream().mapToDouble(run -> run.seconds() / run.units()));
        if (slopes.length == 0) {
            return new RunTimeLine(0, proportional);
        }
        // Noise can make more work look free, which would send a huge job anywhere.
        double cheapest = runs.stream()
                .mapToDouble(run -> run.seconds() / run.units())
                .min()
                .orElseThrow();
        double slope = Math.max(Median.of(DoubleStream.of(slopes)), LEAST_GROWING_SHARE * cheapest);
        double startUp = Median.of(runs.stream().mapToDouble(run -> run.seconds() - slope * run.units()));
        return startUp < 0 ? new RunTimeLine(0, proportional) : new RunTimeLine(startUp, slope);
    }

    double seconds(double units) {
        return startUpSeconds + secondsPerUnit * units;
    }
}
