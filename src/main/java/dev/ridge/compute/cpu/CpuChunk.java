package dev.ridge.compute.cpu;

import dev.ridge.compute.Signal;
import dev.ridge.workload.Fft;
import java.util.List;
import java.util.stream.IntStream;

/** Room for some of a job's transforms, and the checksum of all that have passed through it. */
final class CpuChunk {
    /** The checksum is added up in blocks of a fixed size, so that its bits do not depend on the number of cores. */
    private static final int FOLD_BLOCK = 1 << 14;

    private final Fft fft;
    private final List<Axis> axes;
    private final double[] input;
    private final double[] output;
    private double weightedSum;
    private double squares;

    CpuChunk(Fft fft, int capacity) {
        this.fft = fft;
        axes = fft.dims().stream()
                .map(length -> new Axis(Math.toIntExact(length)))
                .toList();
        input = new double
                [Math.toIntExact(capacity * fft.inputBytes() / fft.precision().bytes())];
        output = fft.kind() == Fft.Kind.C2C
                ? input
                : new double
                        [Math.toIntExact(
                                capacity * fft.outputBytes() / fft.precision().bytes())];
    }

    void generate(long firstItem, int items) {
        long key = Signal.key(fft.seed());
        long first = firstItem * fft.inputElements();
        float sign = Signal.inputImaginarySign(fft);
        boolean complex = fft.complexInput();
        Cores.share((int) (items * fft.inputElements()), (from, to) -> {
            for (int i = from; i < to; i++) {
                long bits = Signal.bits(key, first + i);
                if (complex) {
                    input[2 * i] = Signal.sample(bits >>> 32);
                    input[2 * i + 1] = sign * Signal.sample(bits);
                } else {
                    input[i] = Signal.sample(bits >>> 32);
                }
            }
        });
        if (fft.kind() == Fft.Kind.C2R) {
            Cores.share(items, (from, to) -> IntStream.range(from, to).forEach(this::mirror));
        }
    }

    /** Makes a half spectrum that of a real signal, as {@code mirror} in {@code kernels/signal.cu} does. */
    private void mirror(int item) {
        int length = (int) fft.rowLength();
        int columns = length / 2 + 1;
        int lines = (int) fft.rows();
        int rows = axes.size() == 1 ? 1 : axes.get(axes.size() - 2).length();
        int planes = lines / rows;
        for (int line = 0; line < lines; line++) {
            int twin = (planes - line / rows) % planes * rows + (rows - line % rows) % rows;
            for (int column = 0; column < columns && twin <= line; column += (length + 1) / 2) {
                int here = 2 * ((item * lines + line) * columns + column);
                int there = 2 * ((item * lines + twin) * columns + column);
                input[here] = input[there];
                input[here + 1] = twin == line ? 0 : -input[there + 1];
            }
        }
    }

    void transform(int items) {
        Axis last = axes.get(axes.size() - 1);
        int rows = (int) (items * fft.rows());
        int elements = (int) (items * fft.spectrumElements());
        switch (fft.kind()) {
            case C2C -> {
                last.complex(input, elements, 1, fft.direction());
                outerAxes(input, elements, fft.direction());
            }
            case R2C -> {
                last.realToComplex(input, output, rows);
                outerAxes(output, elements, Fft.Direction.FORWARD);
            }
            case C2R -> {
                outerAxes(input, elements, Fft.Direction.INVERSE);
                last.complexToReal(input, output, rows);
            }
        }
    }

    private void outerAxes(double[] spectrum, int elements, Fft.Direction direction) {
        int stride = (int) (fft.spectrumElements() / fft.rows());
        for (int i = axes.size() - 2; i >= 0; i--) {
            axes.get(i).complex(spectrum, elements, stride, direction);
            stride *= axes.get(i).length();
        }
    }

    void fold(long firstItem, int items) {
        int elements = (int) (items * fft.outputElements());
        int blocks = (elements - 1) / FOLD_BLOCK + 1;
        Totals[] totals = new Totals[blocks];
        Cores.share(blocks, (from, to) -> {
            for (int block = from; block < to; block++) {
                int start = block * FOLD_BLOCK;
                totals[block] = fold(firstItem * fft.outputElements(), start, Math.min(elements, start + FOLD_BLOCK));
            }
        });
        for (Totals block : totals) {
            weightedSum += block.weightedSum();
            squares += block.squares();
        }
    }

    private record Totals(double weightedSum, double squares) {}

    private Totals fold(long first, int from, int to) {
        boolean complex = fft.complexOutput();
        float sign = Signal.outputImaginarySign(fft);
        double sum = 0;
        double power = 0;
        for (int i = from; i < to; i++) {
            long bits = Signal.bits(Signal.WEIGHTS, first + i);
            double re = complex ? output[2 * i] : output[i];
            double im = complex ? sign * output[2 * i + 1] : 0;
            sum += Signal.weight(bits >>> 32) * re + Signal.weight(bits) * im;
            power += re * re + im * im;
        }
        return new Totals(sum, power);
    }

    double weightedSum() {
        return weightedSum;
    }

    double squares() {
        return squares;
    }
}
