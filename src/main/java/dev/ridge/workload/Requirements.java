package dev.ridge.workload;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Hard constraints on the device. Null asks for nothing, and so does false.
 *
 * @param gpus 1 for a GPU, 0 for the CPU
 * @param models names, any one of which will do
 * @param devices ids, any one of which will do
 */
public record Requirements(
        @Nullable Long gpus,
        @Nullable Long minMemoryMib,
        @Nullable String minComputeCapability,
        @Nullable Boolean ecc,
        @Nullable Boolean fp64,
        List<String> models,
        List<String> devices) {

    public static final Requirements NONE = new Requirements(null, null, null, null, null, List.of(), List.of());

    private static final int MAX_NAMES = 100;

    public Requirements {
        InvalidField.checkRange("gpus", gpus, 0, Integer.MAX_VALUE);
        InvalidField.checkRange("minMemoryMib", minMemoryMib, 1, Integer.MAX_VALUE);
        if (minComputeCapability != null && !minComputeCapability.matches("\\d{1,2}(\\.\\d)?")) {
            throw new InvalidField("minComputeCapability", "must look like 7.0, not '" + minComputeCapability + "'");
        }
        models = names("models", models);
        devices = names("devices", devices);
    }

    public static Requirements onDevice(String id) {
        return new Requirements(null, null, null, null, null, List.of(), List.of(id));
    }

    private static List<String> names(String field, @Nullable List<String> given) {
        List<String> names = requireNonNullElse(given, List.of());
        if (names.size() > MAX_NAMES) {
            throw new InvalidField(field, "may name " + MAX_NAMES + " at most");
        }
        for (int i = 0; i < names.size(); i++) {
            InvalidField.checkLabel(field + "[" + i + "]", InvalidField.required(field + "[" + i + "]", names.get(i)));
        }
        return List.copyOf(names);
    }
}
