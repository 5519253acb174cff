package dev.ridge.workload;

import org.jspecify.annotations.Nullable;

/**
 * A batch script, which a command runs in place of its first word. It sees Slurm's variables.
 *
 * @param output where its standard output goes in place of the job's log, and its standard error too unless that has an
 *     {@code error} file; both may hold Slurm's patterns, such as {@code %j}
 */
public record Script(
        String text, @Nullable String output, @Nullable String error) {
    public Script {
        InvalidField.checkArgument("text", InvalidField.required("text", text));
        InvalidField.checkArgument("output", output);
        InvalidField.checkArgument("error", error);
        if (!text.startsWith("#!")) {
            throw new InvalidField("text", "must start with #! and the path of its interpreter");
        }
    }
}
