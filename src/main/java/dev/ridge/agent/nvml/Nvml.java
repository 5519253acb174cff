package dev.ridge.agent.nvml;

import static java.util.Objects.requireNonNullElse;

import com.sun.jna.Library;
import com.sun.jna.Native;
import dev.ridge.fleet.ComputeCapability;
import dev.ridge.fleet.Hardware;
import dev.ridge.fleet.Stamp;
import dev.ridge.formats.Sizes;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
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

    /** Bits among the reasons for a lowered clock. */
    private static final long IDLE = 0x1;

    private static final Map<Stamp.Throttle, Long> THROTTLES = new EnumMap<>(Map.of(
            Stamp.Throttle.POWER_CAP,
            0x4L,
            Stamp.Throttle.HARDWARE_SLOWDOWN,
            0x8L,
            Stamp.Throttle.HEAT,
            0x60L,
            Stamp.Throttle.POWER_BRAKE,
            0x80L));

    /** A device's handle is passed as a 64-bit integer. */
    @SuppressWarnings("checkstyle:MethodName")
    public interface Api extends Library {
        int nvmlInit_v2();

        int nvmlSystemGetDriverVersion(byte[] version, int length);

        int nvmlDeviceGetCount_v2(int[] count);

        int nvmlDeviceGetHandleByIndex_v2(int index, long[] device);

        int nvmlDeviceGetHandleByUUID(String uuid, long[] device);

        int nvmlDeviceGetApplicationsClock(long device, int clock, int[] mhz);

        int nvmlDeviceGetClockInfo(long device, int clock, int[] mhz);

        int nvmlDeviceGetCurrentClocksThrottleReasons(long device, long[] reasons);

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

    /** Empty where NVML is missing or does not start. It stays open as long as the process lives. */
    public static Optional<Nvml> open() {
        try {
            return open(Native.load("libnvidia-ml.so.1", Api.class));
        } catch (UnsatisfiedLinkError e) {
            return Optional.empty();
        }
    }

    static Optional<Nvml> open(Api api) {
        return api.nvmlInit_v2() == SUCCESS ? Optional.of(new Nvml(api)) : Optional.empty();
    }

    /** A card that does not answer is left out, and the rest stay. */
    public List<Hardware> gpus() {
        return IntStream.range(0, requireNonNullElse(number(api::nvmlDeviceGetCount_v2), 0))
                .mapToObj(this::describe)
                .flatMap(Optional::stream)
                .toList();
    }

    /** The conditions at this moment. An idle card's clock says nothing. */
    public Stamp stamp(Hardware gpu) {
        Stamp found = Stamp.of(gpu);
        long[] handle = new long[1];
        if (api.nvmlDeviceGetHandleByUUID(gpu.id(), handle) != SUCCESS) {
            return found;
        }
        long device = handle[0];
        long[] reasons = new long[1];
        boolean working =
                api.nvmlDeviceGetCurrentClocksThrottleReasons(device, reasons) == SUCCESS && (reasons[0] & IDLE) == 0;
        Integer clock = number(into -> api.nvmlDeviceGetApplicationsClock(device, SM_CLOCK, into));
        Integer memoryClock = number(into -> api.nvmlDeviceGetApplicationsClock(device, MEMORY_CLOCK, into));
        return new Stamp(
                found.driver(),
                found.cufft(),
                found.ecc(),
                clock != null ? clock : found.clockMhz(),
                memoryClock != null ? memoryClock : found.memoryClockMhz(),
                chip(device).powerLimitWatts(),
                working ? number(into -> api.nvmlDeviceGetClockInfo(device, SM_CLOCK, into)) : null,
                THROTTLES.entrySet().stream()
                        .filter(throttle -> working && (reasons[0] & throttle.getValue()) != 0)
                        .map(Map.Entry::getKey)
                        .toList());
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
