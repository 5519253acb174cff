package dev.ridge.workload;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;

/** What a job computes. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Fft.class, name = "fft"),
    @JsonSubTypes.Type(value = Command.class, name = "command")
})
public sealed interface Workload permits Fft, Command {

    /** One line for tables and logs. */
    String summary();
}
