package dev.ridge.api;

import dev.ridge.fleet.Device;
import dev.ridge.model.Prediction;
import dev.ridge.placement.Choice;
import dev.ridge.placement.Explanation;
import dev.ridge.placement.Offer;
import dev.ridge.placement.Rejection;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A job weighed against every device: those that could run it by predicted finish, then those that are ruled out.
 *
 * @param decidedAt for a job that has started, when; the figures are as they stood then
 */
public record Estimate(
        String summary,
        Choice.@Nullable Rule rule,
        @Nullable Instant decidedAt,
        List<Verdict> items) {

    /** One device's predicted times, or else the {@code reason} that rules it out and a {@code code} for scripts. */
    public record Verdict(
            String id,
            String model,
            String node,
            boolean chosen,
            boolean runnable,
            @Nullable Double waitSeconds,
            @Nullable Double runSeconds,
            @Nullable Double finishSeconds,
            Prediction.@Nullable Basis basis,
            @Nullable Integer runs,
            @Nullable String code,
            @Nullable String reason) {}

    public static Estimate of(Explanation explanation, @Nullable Instant decidedAt) {
        Choice choice = explanation.choice();
        Stream<Verdict> offers = explanation.offers().stream()
                .map(offer -> verdict(offer, choice != null && choice.offer().equals(offer)));
        List<Verdict> items = Stream.concat(
                        offers, explanation.ruledOut().stream().map(Estimate::verdict))
                .toList();
        if (choice == null) {
            return new Estimate(
                    items.isEmpty() ? "No device is known yet." : "No device can take this job at present.",
                    null,
                    decidedAt,
                    items);
        }
        return new Estimate(summary(choice), choice.rule(), decidedAt, items);
    }

    public Estimate summedUpAs(String words) {
        return new Estimate(words, rule, decidedAt, items);
    }

    private static String summary(Choice choice) {
        return DeviceName.of(choice.offer().device()).label()
                + switch (choice.rule()) {
                    case TRIAL -> " gets a trial: the application has not run on this model yet.";
                    case BEST_FREE ->
                        " is the best free device, and too little is known of this job to wait for another.";
                    case WITHIN_LIMIT -> " finishes first of the devices that are fast enough for the time limit.";
                    case EARLIEST_FINISH ->
                        choice.startsNow() ? " finishes first." : " finishes first, even after the wait for it.";
                };
    }

    private static Verdict verdict(Offer offer, boolean chosen) {
        Device device = offer.device();
        Prediction run = offer.prediction();
        return new Verdict(
                device.id(),
                device.model(),
                device.node(),
                chosen,
                true,
                offer.waitSeconds(),
                run.seconds(),
                offer.finishSeconds(),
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
                null,
                null,
                null,
                null,
                why.code(),
                why.message());
    }
}
