package dev.ridge.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ridge.formats.ArrayFile;
import dev.ridge.formats.ArrayShape;
import dev.ridge.formats.DataFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Small arrays as {@code .npy} files, with every scalar as a double. */
public final class Npys {
    private Npys() {}

    public static Path write(Path file, ArrayShape shape, IntToDoubleFunction scalar) {
        ByteBuffer bytes = ByteBuffer.allocate((int) shape.bytes()).order(ByteOrder.LITTLE_ENDIAN);
        IntStream.range(0, (int) shape.scalars()).forEach(i -> shape.dtype().putScalar(bytes, scalar.applyAsDouble(i)));
        try (ArrayFile array = ArrayFile.create(file, shape)) {
            array.write(0, bytes.flip());
            return file;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static Path noise(Path file, ArrayShape shape) {
        Random random = new Random(shape.elements());
        return write(
                file,
                shape,
                i -> shape.dtype().whole()
                        ? random.nextInt(1 << 8 * shape.dtype().bytes())
                        : random.nextGaussian());
    }

    public static ArrayShape shape(Path file) {
        return new DataFile(file, file.toString()).describe().shape();
    }

    public static double[] read(Path file) {
        try (ArrayFile array = new DataFile(file, file.getFileName().toString())
                .open(file.resolveSibling(file.getFileName() + ".plain"))) {
            ByteBuffer bytes = ByteBuffer.allocate((int) array.shape().bytes()).order(ByteOrder.LITTLE_ENDIAN);
            array.read(0, bytes);
            return IntStream.range(0, (int) array.shape().scalars())
                    .mapToDouble(i -> array.shape().dtype().getScalar(bytes))
                    .toArray();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static double largestDifference(double[] one, double[] other) {
        assertThat(one.length).isEqualTo(other.length);
        return IntStream.range(0, one.length)
                .mapToDouble(i -> Math.abs(one[i] - other[i]))
                .max()
                .orElseThrow();
    }
}
