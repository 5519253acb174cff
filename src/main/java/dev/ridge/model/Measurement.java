package dev.ridge.model;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;

/** What one finished attempt teaches. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Measurement.FftRun.class, name = "fft"),
    @JsonSubTypes.Type(value = Measurement.ProgramRun.class, name = "program"),
    @JsonSubTypes.Type(value = Measurement.ProgramFailure.class, name = "program-failure")
})
public sealed interface Measurement {

    /** The models remember this many measurements of each series, so older ones need not be loaded. */
    int REMEMBERED = 64;

    /** Names the measurements that displace each other as they age. */
    String series();

    /** An FFT job that succeeded. */
    record FftRun(String deviceId, FftSample sample) implements Measurement {
        @Override
        public String series() {
            return "fft " + deviceId;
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

    /** A command that failed. It gives no run time, but it keeps Ridge from trying that model for ever. */
    record ProgramFailure(String application, String model) implements Measurement {
        @Override
        public String series() {
            return "failure " + application + " on " + model;
        }
    }
}
