package dev.ridge.workload;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;

/** What a job computes. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Fft.class, name = "fft"),
    @JsonSubTypes.Type(value = Nbody.class, name = "nbody"),
    @JsonSubTypes.Type(value = Stencil.class, name = "stencil"),
    @JsonSubTypes.Type(value = Debayer.class, name = "debayer"),
    @JsonSubTypes.Type(value = Command.class, name = "command")
})
public sealed interface Workload permits BuiltIn, Command {

    /** One line for tables and logs. */
    String summary();
}
