package dev.ridge.agent;

import com.sun.management.OperatingSystemMXBean;
import dev.ridge.fleet.Hardware;
import dev.ridge.formats.Failure;
import dev.ridge.formats.Sizes;
import dev.ridge.host.Log;
import dev.ridge.host.PrivateFiles;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a node's devices: its GPUs by asking CUDA and NVML, and its CPU. */
final class Discovery {
    private Discovery() {}

    static List<Hardware> devices(String nodeId, Path scratch, List<Hardware> managed) {
        return Stream.concat(gpus(scratch, managed).stream(), Stream.of(cpu(nodeId)))
                .toList();
    }

    private static List<Hardware> gpus(Path scratch, List<Hardware> managed) {
        try {
            return merge(WorkerProcess.listGpus(scratch), managed);
        } catch (Failure e) {
            Log.warn(e.getMessage());
            // A card that Ridge's CUDA cannot reach may still serve a user's program, unless the admin has hidden some.
            return System.getenv("CUDA_VISIBLE_DEVICES") != null
                    ? List.of()
                    : managed.stream()
                            .map(gpu -> forCommandsOnly(gpu, e.getMessage()))
                            .toList();
        }
    }

    /** The cards that CUDA sees, matched by UUID, with NVML's figures where it has them. */
    static List<Hardware> merge(List<Hardware> fromCuda, List<Hardware> fromNvml) {
        return fromCuda.stream()
                .map(cuda -> fromNvml.stream()
                        .filter(nvml -> nvml.id().equals(cuda.id()))
                        .findFirst()
                        .map(nvml -> merge(cuda, nvml))
                        .orElse(cuda))
                .toList();
    }

    private static Hardware merge(Hardware cuda, Hardware nvml) {
        Hardware.Chip chip = new Hardware.Chip(
                cuda.chip().computeCapability(),
                cuda.chip().sms(),
                cuda.chip().fp64Ratio(),
                either(nvml.chip().clockMhz(), cuda.chip().clockMhz()),
                nvml.chip().powerLimitWatts());
        Hardware.Memory memory = new Hardware.Memory(
                either(nvml.memory().mib(), cuda.memory().mib()),
                cuda.memory().bandwidthGbs(),
                either(nvml.memory().clockMhz(), cuda.memory().clockMhz()),
                either(nvml.memory().ecc(), cuda.memory().ecc()));
        Hardware.Setup setup = new Hardware.Setup(
                nvml.setup().driver(),
                cuda.setup().cufft(),
                cuda.setup().kernelProblem(),
                cuda.setup().fftProblem());
        return new Hardware(cuda.id(), cuda.kind(), cuda.model(), null, chip, memory, setup);
    }

    private static Hardware forCommandsOnly(Hardware gpu, String problem) {
        return new Hardware(
                gpu.id(),
                gpu.kind(),
                gpu.model(),
                null,
                gpu.chip(),
                gpu.memory(),
                Hardware.Setup.withoutKernels(gpu.setup().driver(), problem));
    }

    private static <T> @Nullable T either(@Nullable T preferred, @Nullable T other) {
        return preferred != null ? preferred : other;
    }

    /** Cores and memory are those that this process may use, which in a container are fewer than the machine's. */
    static Hardware cpu(String nodeId) {
        String model = PrivateFiles.read(Path.of("/proc/cpuinfo")).stream()
                .flatMap(String::lines)
                .filter(line -> line.startsWith("model name"))
                .map(line -> line.replaceAll("^[^:]*:|\\((R|TM)\\)|\\bProcessor\\b|@.*", "")
                        .replaceAll("\\s+", " ")
                        .strip())
                .filter(name -> !name.isEmpty() && !name.equalsIgnoreCase("unknown"))
                .findFirst()
                .orElse("CPU");
        long bytes =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
        return new Hardware(
                nodeId + ":cpu",
                Hardware.Kind.CPU,
                model,
                null,
                new Hardware.Chip(null, Runtime.getRuntime().availableProcessors(), null, null, null),
                new Hardware.Memory(bytes / Sizes.MIB, null, null, null),
                Hardware.Setup.NONE);
    }
}
