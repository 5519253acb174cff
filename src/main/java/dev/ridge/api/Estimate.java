package dev.ridge.api;

import dev.ridge.fleet.Device;
import dev.ridge.formats.Durations;
import dev.ridge.model.Limit;
import dev.ridge.model.Prediction;
import dev.ridge.placement.Choice;
import dev.ridge.placement.Explanation;
import dev.ridge.placement.Offer;
import dev.ridge.placement.Refusal;
import dev.ridge.placement.Rejection;
import dev.ridge.placement.Share;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A job weighed against every device: those that could run it by predicted finish, then those that are ruled out.
 *
 * @param refused whether no known device could ever run the job
 * @param decidedAt for a job that has started, when; the figures are as they stood then
 */
public record Estimate(
        String summary,
        boolean refused,
        Choice.@Nullable Rule rule,
        @Nullable Instant decidedAt,
        List<Verdict> items) {

    /**
     * One device's predicted times, or else the {@code reason} that rules it out and a {@code code} for scripts.
     *
     * @param items its share of a split job; the times are then those of that share
     * @param waitGuessed whether the wait is for a job whose run time is only a guess
     * @param lowSeconds with {@code highSeconds}, the 90% interval of the run time
     * @param failures how often the application has failed on this model, where it has never succeeded
     */
    public record Verdict(
            String id,
            String model,
            String node,
            boolean chosen,
            boolean runnable,
            @Nullable Long items,
            boolean waitGuessed,
            int failures,
            @Nullable Double waitSeconds,
            @Nullable Double runSeconds,
            @Nullable Double finishSeconds,
            @Nullable Double lowSeconds,
            @Nullable Double highSeconds,
            @Nullable Limit limitedBy,
            Prediction.@Nullable Basis basis,
            @Nullable Integer runs,
            @Nullable String code,
            @Nullable String reason) {}

    public static Estimate of(Explanation explanation, @Nullable Instant decidedAt) {
        Choice choice = explanation.choice();
        List<Share> shares = explanation.shares();
        Stream<Verdict> offers = explanation.offers().stream()
                .map(offer -> verdict(
                        offer,
                        shares.isEmpty() && choice != null && choice.offer().equals(offer),
                        shares.stream()
                                .filter(share -> share.device().equals(offer.device()))
                                .findFirst()
                                .orElse(null)));
        List<Verdict> items = Stream.concat(
                        offers, explanation.ruledOut().stream().map(Estimate::verdict))
                .toList();
        if (choice == null) {
            return new Estimate(
                    items.isEmpty() ? "No device is known yet." : "No device can take this job at present.",
                    false,
                    null,
                    decidedAt,
                    items);
        }
        if (!shares.isEmpty()) {
            double together =
                    shares.stream().mapToDouble(Share::finishSeconds).max().orElseThrow();
            return new Estimate(
                    "Split over " + shares.size() + " devices, it ends in " + Durations.format(together)
                            + " rather than " + Durations.format(choice.offer().finishSeconds()) + ".",
                    false,
                    Choice.Rule.SPLIT,
                    decidedAt,
                    items);
        }
        return new Estimate(summary(choice), false, choice.rule(), decidedAt, items);
    }

    public Estimate refusedFor(Refusal refusal) {
        return new Estimate(refusal.message(), true, rule, decidedAt, items);
    }

    private static String summary(Choice choice) {
        return DeviceName.of(choice.offer().device()).label()
                + switch (choice.rule()) {
                    case TRIAL -> " gets a trial: the application has not run on this model yet.";
                    case BEST_FREE ->
                        " is the best free device, and too little is known of this job to wait for another.";
                    case WITHIN_LIMIT -> " finishes first of the devices that are fast enough for the time limit.";
                    case OVER_LIMIT -> " finishes first, but no device is predicted to keep to the time limit.";
                    case PROVEN -> " finishes first of the models on which the application has not kept failing.";
                    case SPLIT, EARLIEST_FINISH ->
                        choice.startsNow() ? " finishes first." : " finishes first, even after the wait for it.";
                };
    }

    private static Verdict verdict(Offer offer, boolean chosen, @Nullable Share share) {
        Device device = offer.device();
        Prediction run = offer.prediction();
        double seconds = share == null ? run.seconds() : share.runSeconds();
        return new Verdict(
                device.id(),
                device.model(),
                device.node(),
                chosen || share != null,
                true,
                share == null ? null : share.items(),
                offer.waitGuessed(),
                run.failures(),
                offer.waitSeconds(),
                seconds,
                offer.waitSeconds() + seconds,
                run.lowSeconds() * seconds / run.seconds(),
                run.highSeconds() * seconds / run.seconds(),
                run.limit(),
                run.basis(),
                run.runs(),
                null,
                null);
    }

    private static Verdict verdict(Explanation.RuledOut ruledOut) {
        Device device = ruledOut.device();
        Rejection why = ruledOut.rejection();
        return new Verdict(
                device.id(),
                device.model(),
                device.node(),
                false,
                false,
                null,
                false,
                0,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                why.code(),
                why.message());
    }
}
