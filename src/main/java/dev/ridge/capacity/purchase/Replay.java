package dev.ridge.capacity.purchase;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the demand comes to on one fleet.
 *
 * @param stranded jobs that none of its cards can run. They are in no mean, and count against a target
 * @param startedInTime the share that started within the target's time, if there is a target
 * @param utilisation over the {@code makespanSeconds}, from the first arrival to the last end
 * @param peakWatts with every card at its limit, and the hosts
 */
public record Replay(
        int gpus,
        int stranded,
        double meanWaitSeconds,
        double p95WaitSeconds,
        double meanCompletionSeconds,
        double p95CompletionSeconds,
        @Nullable Double startedInTime,
        double makespanSeconds,
        double jobsPerDay,
        double utilisation,
        double peakWatts,
        double kwhPerYear,
        double electricityPerYear,
        List<Replay.OnModel> models) {
    /** One model's part. */
    public record OnModel(String model, int boards, int gpus, long jobs, double utilisation, double kwhPerYear) {}
}
