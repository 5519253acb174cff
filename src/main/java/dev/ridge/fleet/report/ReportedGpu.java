package dev.ridge.fleet.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.ridge.fleet.ComputeCapability;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One whole GPU, with only what a file says of it. Whatever the file does not say is null.
 *
 * @param model as the file spells it, so a name that was cut off ends in three dots
 * @param pciAddress as in {@code 0000:83:00.0}, in lower case
 * @param board the same for the GPUs of one dual-GPU card, and null for any other
 * @param clockMhz the highest, like {@code memoryClockMhz}
 * @param displayActive whether it drives a display, or has a watchdog for one
 * @param copyGbs measured within the card, counting bytes read and written
 */
public record ReportedGpu(
        @Nullable String node,
        String model,
        @Nullable String uuid,
        @Nullable String pciAddress,
        @Nullable String board,
        @JsonInclude @Nullable Long memoryMib,
        @JsonInclude @Nullable ComputeCapability computeCapability,
        @JsonInclude @Nullable Boolean ecc,
        @JsonInclude @Nullable String driver,
        @Nullable Integer sms,
        @Nullable Integer clockMhz,
        @Nullable Integer memoryClockMhz,
        @Nullable Integer memoryBusBits,
        @Nullable Double powerLimitWatts,
        @Nullable Boolean displayActive,
        @Nullable Double hostToDeviceGbs,
        @Nullable Double deviceToHostGbs,
        @Nullable Double copyGbs,
        @Nullable List<MigInstance> migInstances) {
    /** A part of a card, with a profile such as {@code 1g.18gb}. */
    public record MigInstance(
            @Nullable String uuid,
            @Nullable String profile,
            @Nullable Long memoryMib) {}

    public boolean nameIsCutOff() {
        return model.endsWith("...");
    }

    ReportedGpu onNode(String host) {
        return new ReportedGpu(
                node == null ? host : node,
                model,
                uuid,
                pciAddress,
                board,
                memoryMib,
                computeCapability,
                ecc,
                driver,
                sms,
                clockMhz,
                memoryClockMhz,
                memoryBusBits,
                powerLimitWatts,
                displayActive,
                hostToDeviceGbs,
                deviceToHostGbs,
                copyGbs,
                migInstances);
    }
}
