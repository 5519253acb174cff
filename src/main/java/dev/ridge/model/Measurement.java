package dev.ridge.model;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;

/** What one finished attempt teaches. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Measurement.KernelRun.class, name = "kernel"),
    @JsonSubTypes.Type(value = Measurement.ProgramRun.class, name = "program"),
    @JsonSubTypes.Type(value = Measurement.ProgramFailure.class, name = "program-failure")
})
public sealed interface Measurement {

    /** The models remember this many measurements of each series, so older ones need not be loaded. */
    int REMEMBERED = 64;

    /** Names the measurements that displace each other as they age. */
    String series();

    /** A built-in job that succeeded. */
    record KernelRun(String deviceId, Sample sample) implements Measurement {
        @Override
        public String series() {
            return sample.workload().type() + " " + deviceId;
        }
    }

    /**
     * A command that succeeded.
     *
     * @param strength the device's {@link Strength} at the time, which carries the run over to other models
     */
    record ProgramRun(String application, String model, double strength, double units, double seconds)
            implements Measurement {
        @Override
        public String series() {
            return "program " + application + " on " + model;
        }
    }

    /**
     * A command that failed.
     *
     * @param leastSecondsPerUnit how long it had taken when its time limit ended it; zero for any other failure
     */
    record ProgramFailure(String application, String model, double leastSecondsPerUnit) implements Measurement {
        @Override
        public String series() {
            return "failure " + application + " on " + model;
        }
    }
}
