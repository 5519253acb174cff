package dev.ridge.compute.cuda;

import static dev.ridge.compute.cuda.Kernel.arg;

import dev.ridge.api.FftResult;
import dev.ridge.compute.Signal;
import dev.ridge.formats.Words;
import dev.ridge.model.Timing;
import dev.ridge.workload.Fft;
import java.util.stream.IntStream;
import jcuda.Pointer;
import jcuda.driver.JCudaDriver;

/** Runs the kernels of {@code kernels/signal.cu} for one job, and holds its checksum on the device. */
final class GpuSignal implements AutoCloseable {
    private static final int ELEMENTS_PER_BLOCK = 4 * Kernel.BLOCK;

    private final Fft fft;
    private final Kernel generate;
    private final Kernel mirror;
    private final Kernel checksum;
    private final int blocks;
    private final DeviceBuffer totals;

    GpuSignal(Gpu gpu, Fft fft) {
        this.fft = fft;
        String precision = Words.of(fft.precision());
        generate = gpu.kernel("signal", (fft.complexInput() ? "generate_complex_" : "generate_real_") + precision);
        mirror = gpu.kernel("signal", "mirror_" + precision);
        checksum = gpu.kernel("signal", (fft.complexOutput() ? "checksum_complex_" : "checksum_real_") + precision);
        blocks = 4 * gpu.fullGrid();
        totals = new DeviceBuffer(totalsBytes());
        Cuda.check(JCudaDriver.cuMemsetD8(totals.pointer(), (byte) 0, totalsBytes()));
    }

    void generate(DeviceBuffer input, long firstItem, long items) {
        long count = items * fft.inputElements();
        generate.launch(
                Kernel.blocks(count, ELEMENTS_PER_BLOCK),
                arg(input),
                arg(count),
                arg(Signal.key(fft.seed())),
                arg(firstItem * fft.inputElements()),
                arg(Signal.inputImaginarySign(fft)));
        if (fft.kind() == Fft.Kind.C2R) {
            long rows = fft.dims().size() == 1 ? 1 : fft.dims().get(fft.dims().size() - 2);
            mirror.launch(
                    Kernel.blocks(items * fft.rows(), Kernel.BLOCK),
                    arg(input),
                    arg(items),
                    arg(fft.rows() / rows),
                    arg(rows),
                    arg(fft.rowLength()));
        }
    }

    void fold(DeviceBuffer output, long firstItem, long items) {
        checksum.launch(
                blocks,
                arg(output),
                arg(items * fft.outputElements()),
                arg(Signal.WEIGHTS),
                arg(firstItem * fft.outputElements()),
                arg(Signal.outputImaginarySign(fft)),
                arg(totals));
    }

    FftResult result(long chunks, Timing timing) {
        double[] pairs = new double[2 * blocks];
        Cuda.check(JCudaDriver.cuMemcpyDtoH(Pointer.to(pairs), totals.pointer(), totalsBytes()));
        double weightedSum = IntStream.range(0, blocks)
                .mapToDouble(block -> pairs[2 * block])
                .sum();
        double squares = IntStream.range(0, blocks)
                .mapToDouble(block -> pairs[2 * block + 1])
                .sum();
        return Signal.result(fft, weightedSum, squares, chunks, timing);
    }

    private long totalsBytes() {
        return 2L * blocks * Double.BYTES;
    }

    @Override
    public void close() {
        totals.close();
    }
}
