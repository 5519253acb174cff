package dev.ridge.api;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.ridge.workload.Fft;
import org.jspecify.annotations.Nullable;

/** What an agent asks of a worker: one line of JSON on its standard input. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "ask")
@JsonSubTypes({@JsonSubTypes.Type(ToWorker.Calibrate.class), @JsonSubTypes.Type(ToWorker.Run.class)})
public sealed interface ToWorker {
    /** Measure the device, with an FFT sweep if it can run one. */
    record Calibrate(boolean sweep, @Nullable String driver) implements ToWorker {}

    /** Run a job. */
    record Run(Fft fft) implements ToWorker {}
}
