package dev.ridge.fleet;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A data sheet, for one GPU of the board.
 *
 * @param names the card's name, then others that drivers and people use
 * @param fp64Ratio FP32 rate over FP64 rate; null for a card with no FP64
 * @param ecc whether the card leaves the factory with ECC on
 */
public record Card(
        List<String> names,
        ComputeCapability computeCapability,
        int sms,
        long memoryMib,
        double bandwidthGbs,
        double fp32Gflops,
        @Nullable Integer fp64Ratio,
        boolean ecc) {

    public String name() {
        return names.get(0);
    }
}
