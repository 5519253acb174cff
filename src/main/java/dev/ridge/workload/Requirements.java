package dev.ridge.workload;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Hard constraints on the device. Null asks for nothing, and so does false.
 *
 * @param gpus 1 for a GPU, 0 for the CPU
 * @param models names, any one of which will do
 */
public record Requirements(
        @Nullable Long gpus,
        @Nullable Long minMemoryMib,
        @Nullable String minComputeCapability,
        @Nullable Boolean ecc,
        @Nullable Boolean fp64,
        List<String> models) {

    public static final Requirements NONE = new Requirements(null, null, null, null, null, List.of());

    private static final int MAX_MODELS = 100;

    public Requirements {
        InvalidField.checkRange("gpus", gpus, 0, Integer.MAX_VALUE);
        InvalidField.checkRange("minMemoryMib", minMemoryMib, 1, Integer.MAX_VALUE);
        if (minComputeCapability != null && !minComputeCapability.matches("\\d{1,2}(\\.\\d)?")) {
            throw new InvalidField("minComputeCapability", "must look like 7.0, not '" + minComputeCapability + "'");
        }
        models = requireNonNullElse(models, List.of());
        if (models.size() > MAX_MODELS) {
            throw new InvalidField("models", "may name " + MAX_MODELS + " models at most");
        }
        for (int i = 0; i < models.size(); i++) {
            InvalidField.checkLabel("models[" + i + "]", InvalidField.required("models[" + i + "]", models.get(i)));
        }
        models = List.copyOf(models);
    }
}
