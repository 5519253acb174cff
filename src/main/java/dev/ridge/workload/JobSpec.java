package dev.ridge.workload;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/**
 * A job as it is submitted.
 *
 * @param priority higher goes first
 * @param rerunnable whether the job may start again from the beginning when its node loses it
 * @param split whether its items may be shared among devices
 */
public record JobSpec(
        @Nullable String name,
        Workload workload,
        Requirements requires,
        long priority,
        @Nullable Long timeLimitSeconds,
        boolean rerunnable,
        boolean split) {

    private static final long MAX_PRIORITY = 1_000_000_000;
    private static final long TEN_YEARS = 10 * 365 * 86_400L;

    public JobSpec {
        InvalidField.checkLabel("name", name);
        InvalidField.checkRange("priority", priority, -MAX_PRIORITY, MAX_PRIORITY);
        InvalidField.checkRange("timeLimitSeconds", timeLimitSeconds, 1, TEN_YEARS);
        if (split && !(workload instanceof Fft || workload instanceof Debayer)) {
            throw new InvalidField("split", "needs a workload of independent items: fft or debayer");
        }
    }

    @JsonCreator
    public static JobSpec withDefaults(
            @JsonProperty("name") @Nullable String name,
            @JsonProperty("workload") @Nullable Workload workload,
            @JsonProperty("requires") @Nullable Requirements requires,
            @JsonProperty("priority") @Nullable Long priority,
            @JsonProperty("timeLimitSeconds") @Nullable Long timeLimitSeconds,
            @JsonProperty("rerunnable") @Nullable Boolean rerunnable,
            @JsonProperty("split") @Nullable Boolean split) {
        return new JobSpec(
                name,
                InvalidField.required("workload", workload),
                requireNonNullElse(requires, Requirements.NONE),
                requireNonNullElse(priority, 0L),
                timeLimitSeconds,
                requireNonNullElse(rerunnable, !(workload instanceof Command)),
                requireNonNullElse(split, false));
    }

    public static JobSpec of(@Nullable String name, Workload workload) {
        return of(name, workload, Requirements.NONE);
    }

    public static JobSpec of(@Nullable String name, Workload workload, Requirements requires) {
        return withDefaults(name, workload, requires, null, null, null, null);
    }
}
