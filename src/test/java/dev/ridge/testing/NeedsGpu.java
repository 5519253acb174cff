package dev.ridge.testing;

import dev.ridge.compute.cuda.CudaInventory;
import dev.ridge.fleet.Hardware;
import dev.ridge.formats.Failure;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Skips a test class, with the reason, unless there is a real GPU that runs FFTs. */
public final class NeedsGpu implements ExecutionCondition {
    public static Hardware gpu() {
        return CudaInventory.gpus().stream().findFirst().orElseThrow(() -> new Failure("CUDA sees no GPU."));
    }

    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        try {
            return gpu().fftObstacle()
                    .map(obstacle -> skip(context, obstacle))
                    .orElse(ConditionEvaluationResult.enabled(null));
        } catch (Failure e) {
            return skip(context, e.getMessage());
        }
    }

    private static ConditionEvaluationResult skip(ExtensionContext context, String reason) {
        System.out.println("Skipping " + context.getDisplayName() + ": " + reason);
        return ConditionEvaluationResult.disabled(reason);
    }
}
