package dev.ridge.agent.nvml;

import static java.util.Objects.requireNonNullElse;

import com.sun.jna.Library;
import com.sun.jna.Native;
import dev.ridge.fleet.ComputeCapability;
import dev.ridge.fleet.Hardware;
import dev.ridge.formats.Sizes;
import java.util.List;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The GPUs as {@code nvidia-smi} shows them. A figure that a card does not support is left unknown. */
public final class Nvml {
    private static final int SUCCESS = 0;
    private static final int SM_CLOCK = 1;
    private static final int MEMORY_CLOCK = 2;
    private static final int TEXT_BYTES = 128;

    /** A device's handle is passed as a 64-bit integer. */
    @SuppressWarnings("checkstyle:MethodName")
    public interface Api extends Library {
        int nvmlInit_v2();

        int nvmlShutdown();

        int nvmlSystemGetDriverVersion(byte[] version, int length);

        int nvmlDeviceGetCount_v2(int[] count);

        int nvmlDeviceGetHandleByIndex_v2(int index, long[] device);

        int nvmlDeviceGetUUID(long device, byte[] uuid, int length);

        int nvmlDeviceGetName(long device, byte[] name, int length);

        int nvmlDeviceGetCudaComputeCapability(long device, int[] major, int[] minor);

        int nvmlDeviceGetMemoryInfo(long device, long[] totalFreeUsed);

        int nvmlDeviceGetEccMode(long device, int[] current, int[] pending);

        int nvmlDeviceGetMaxClockInfo(long device, int clock, int[] mhz);

        int nvmlDeviceGetPowerManagementLimit(long device, int[] milliwatts);
    }

    private final Api api;

    private Nvml(Api api) {
        this.api = api;
    }

    /** None where NVML is missing or does not start. A card that does not answer is left out, and the rest stay. */
    public static List<Hardware> gpus() {
        try {
            return gpus(Native.load("libnvidia-ml.so.1", Api.class));
        } catch (UnsatisfiedLinkError e) {
            return List.of();
        }
    }

    static List<Hardware> gpus(Api api) {
        if (api.nvmlInit_v2() != SUCCESS) {
            return List.of();
        }
        try {
            Nvml nvml = new Nvml(api);
            return IntStream.range(0, requireNonNullElse(number(api::nvmlDeviceGetCount_v2), 0))
                    .mapToObj(nvml::describe)
                    .flatMap(Optional::stream)
                    .toList();
        } finally {
            api.nvmlShutdown();
        }
    }

    private Optional<Hardware> describe(int index) {
        long[] handle = new long[1];
        if (api.nvmlDeviceGetHandleByIndex_v2(index, handle) != SUCCESS) {
            return Optional.empty();
        }
        long device = handle[0];
        String name = requireNonNullElse(text(into -> api.nvmlDeviceGetName(device, into, TEXT_BYTES)), "NVIDIA GPU");
        String driver = text(into -> api.nvmlSystemGetDriverVersion(into, TEXT_BYTES));
        return Optional.ofNullable(text(into -> api.nvmlDeviceGetUUID(device, into, TEXT_BYTES)))
                .map(uuid -> new Hardware(
                        uuid,
                        Hardware.Kind.GPU,
                        name,
                        null,
                        chip(device),
                        memory(device),
                        new Hardware.Setup(driver, null, null, null)));
    }

    private Hardware.Chip chip(long device) {
        int[] minor = new int[1];
        Integer major = number(into -> api.nvmlDeviceGetCudaComputeCapability(device, into, minor));
        Integer milliwatts = number(into -> api.nvmlDeviceGetPowerManagementLimit(device, into));
        return new Hardware.Chip(
                major == null ? null : new ComputeCapability(major, minor[0]),
                null,
                null,
                number(into -> api.nvmlDeviceGetMaxClockInfo(device, SM_CLOCK, into)),
                milliwatts == null ? null : milliwatts / 1000.0);
    }

    private Hardware.Memory memory(long device) {
        long[] bytes = new long[3];
        boolean known = api.nvmlDeviceGetMemoryInfo(device, bytes) == SUCCESS && bytes[0] > 0;
        Integer ecc = number(into -> api.nvmlDeviceGetEccMode(device, into, new int[1]));
        return new Hardware.Memory(
                known ? bytes[0] / Sizes.MIB : null,
                null,
                number(into -> api.nvmlDeviceGetMaxClockInfo(device, MEMORY_CLOCK, into)),
                ecc == null ? null : ecc != 0);
    }

    private static @Nullable Integer number(ToIntFunction<int[]> query) {
        int[] value = new int[1];
        return query.applyAsInt(value) == SUCCESS ? value[0] : null;
    }

    private static @Nullable String text(ToIntFunction<byte[]> query) {
        byte[] value = new byte[TEXT_BYTES];
        return query.applyAsInt(value) == SUCCESS ? Native.toString(value) : null;
    }
}
