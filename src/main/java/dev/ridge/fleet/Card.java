package dev.ridge.fleet;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A data sheet, for one GPU of the board. A figure that does not apply, or that nobody gave, is null.
 *
 * @param names the card's name, then others that drivers and people use
 * @param computeCapability null for a card that predates CUDA
 * @param fp64Ratio FP32 rate over FP64 rate; null for a card with no FP64
 * @param ecc whether the card leaves the factory with ECC on
 * @param pcie the generation of its link to the host
 * @param gpus how many the board holds
 */
public record Card(
        List<String> names,
        @Nullable ComputeCapability computeCapability,
        @Nullable Integer sms,
        long memoryMib,
        @Nullable String memoryType,
        double bandwidthGbs,
        @Nullable Double fp32Gflops,
        @Nullable Integer fp64Ratio,
        boolean ecc,
        @Nullable Integer l2Kib,
        @Nullable Integer pcie,
        int gpus,
        @Nullable Double boardWatts) {

    /** The share of the bandwidth that ECC takes outside HBM, where its check bits travel with the data. */
    public static final double ECC_COST = 0.12;

    public String name() {
        return names.get(0);
    }

    /** Whether the memory has room of its own for ECC's check bits, so that ECC costs no bandwidth. */
    public boolean stackedMemory() {
        return memoryType != null && memoryType.toUpperCase(Locale.ROOT).startsWith("HBM");
    }
}
