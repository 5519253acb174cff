package dev.ridge.agent.nvml;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ridge.fleet.Hardware;
import dev.ridge.fleet.Stamp;
import dev.ridge.testing.Devices;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class NvmlTest {
    private static final int NOT_SUPPORTED = 3;
    private static final int GPU_IS_LOST = 15;

    @Test
    void aLostCardIsLeftOutAndAFigureThatIsNotSupportedIsUnknown() {
        Nvml.Api threeCardsThatTellOnlyTheirUuid = (Nvml.Api) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Nvml.Api.class}, (proxy, method, args) -> {
                    switch (method.getName()) {
                        case "nvmlInit_v2" -> {}
                        case "nvmlDeviceGetCount_v2" -> ((int[]) args[0])[0] = 3;
                        case "nvmlDeviceGetHandleByIndex_v2" -> {
                            ((long[]) args[1])[0] = (int) args[0];
                            return args[0].equals(1) ? GPU_IS_LOST : 0;
                        }
                        case "nvmlDeviceGetUUID" ->
                            ByteBuffer.wrap((byte[]) args[1]).put(("GPU-" + args[0]).getBytes(UTF_8));
                        default -> {
                            return NOT_SUPPORTED;
                        }
                    }
                    return 0;
                });

        assertThat(Nvml.open(threeCardsThatTellOnlyTheirUuid).orElseThrow().gpus())
                .allSatisfy(gpu -> assertThat(gpu.chip()).isEqualTo(Hardware.Chip.UNKNOWN))
                .allSatisfy(gpu -> assertThat(gpu.memory()).isEqualTo(new Hardware.Memory(null, null, null, null)))
                .extracting(Hardware::id)
                .containsExactly("GPU-0", "GPU-2");
    }

    @Test
    void aStampHoldsTheClockAndTheThrottlingOfACardThatWorks() {
        long[] reasons = {0x4 | 0x20};
        Nvml.Api card = (Nvml.Api) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Nvml.Api.class}, (proxy, method, args) -> {
                    switch (method.getName()) {
                        case "nvmlInit_v2", "nvmlDeviceGetHandleByUUID" -> {}
                        case "nvmlDeviceGetCurrentClocksThrottleReasons" -> ((long[]) args[1])[0] = reasons[0];
                        case "nvmlDeviceGetApplicationsClock" -> ((int[]) args[2])[0] = 1500;
                        case "nvmlDeviceGetClockInfo" -> ((int[]) args[2])[0] = 900;
                        default -> {
                            return NOT_SUPPORTED;
                        }
                    }
                    return 0;
                });
        Supplier<Stamp> stamp = () ->
                Nvml.open(card).orElseThrow().stamp(Devices.gpu("GPU-0", "T4").hardware());

        assertThat(stamp.get())
                .isEqualTo(new Stamp(
                        null,
                        null,
                        null,
                        1500,
                        1500,
                        null,
                        900,
                        List.of(Stamp.Throttle.POWER_CAP, Stamp.Throttle.HEAT)));
        reasons[0] = 0x1;
        assertThat(stamp.get()).isEqualTo(stamp.get().setUp());
    }
}
