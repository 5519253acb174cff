package dev.ridge.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ridge.testing.Npys;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DataFileTest {
    @TempDir
    Path directory;

    private Path npy(int version, String dictionary, byte[] data) throws IOException {
        ByteBuffer file = ByteBuffer.allocate(12 + dictionary.length() + data.length)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put((byte) 0x93)
                .put("NUMPY".getBytes(UTF_8))
                .put((byte) version)
                .put((byte) 0);
        (version == 1 ? file.putShort((short) dictionary.length()) : file.putInt(dictionary.length()))
                .put(dictionary.getBytes(UTF_8))
                .put(data);
        return Files.write(directory.resolve("a.npy"), Arrays.copyOf(file.array(), file.position()));
    }

    /** Each scalar is its own index in C order, so any misplaced one shows. */
    @ParameterizedTest
    @ValueSource(strings = {"5", "3x4", "1x700", "700x1", "1030x600", "2x40001x2", "7x1x9x11", "600x3x520"})
    void everyFormatByteOrderAndLayoutReadsAsTheSameArray(String shape) throws IOException {
        List<Long> dims = Stream.of(shape.split("x")).map(Long::valueOf).toList();
        Random random = new Random(shape.hashCode());
        for (Dtype dtype : Dtype.values()) {
            for (boolean fortran : List.of(false, true)) {
                ArrayShape array = new ArrayShape(dtype, dims);
                boolean big = random.nextBoolean();
                ByteBuffer data = ByteBuffer.allocate((int) array.bytes())
                        .order(big ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
                int modulus = dtype == Dtype.UINT8 ? 251 : 65_521;
                for (long stored = 0; stored < array.scalars(); stored++) {
                    long element = fortran ? fromFortran(stored / dtype.scalars(), dims) : stored / dtype.scalars();
                    dtype.putScalar(data, (element * dtype.scalars() + stored % dtype.scalars()) % modulus);
                }
                Path file = npy(
                        1 + random.nextInt(3),
                        "{'descr': '" + (big ? ">" : "<") + dtype.code() + "', 'fortran_order': "
                                + (fortran ? "True" : "False") + ", 'shape': " + array.tuple() + "}\n",
                        data.array());

                assertThat(Npys.shape(file)).isEqualTo(array);
                assertThat(Npys.largestDifference(
                                Npys.read(file),
                                LongStream.range(0, array.scalars())
                                        .mapToDouble(i -> i % modulus)
                                        .toArray()))
                        .isZero();
            }
        }
    }

    private static long fromFortran(long stored, List<Long> dims) {
        long element = 0;
        long rest = stored;
        for (long length : dims) {
            element = element * length + rest % length;
            rest /= length;
        }
        return element;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1 | '<f8'           | (3,)                      | is truncated: float64 of shape (3,) needs 24 bytes, and it has 16
            1 | '<i8'           | (2,)                      | holds int64
            1 | '<f2'           | (2,)                      | holds float16
            1 | [('x', '<f8')]  | (2,)                      | holds 'records'
            1 | '<f8'           | (0, 3)                    | holds no array
            1 | '<f8'           | ()                        | holds no array
            1 | '<f8'           | (-2,)                     | damaged header
            2 | '<f8'           | (4294967296, 4294967296)  | too large
            4 | '<f8'           | (2,)                      | format 4
            """)
    void aFaultyArrayIsRefusedWithItsCause(int version, String descr, String shape, String message) throws IOException {
        Path file =
                npy(version, "{'descr': " + descr + ", 'fortran_order': False, 'shape': " + shape + "}", new byte[16]);

        assertThatThrownBy(new DataFile(file, "mine.npy")::describe)
                .isInstanceOf(BadInput.class)
                .hasMessageStartingWith("mine.npy ")
                .hasMessageContaining(message);
    }

    @Test
    void aWrittenHeaderIsNumPys() {
        assertThat(new String(Npy.header(ArrayShape.of(Dtype.COMPLEX64, 7L)), StandardCharsets.ISO_8859_1))
                .hasSize(128)
                .startsWith("\u0093NUMPY\1\0v\0{'descr': '<c8', 'fortran_order': False, 'shape': (7,), } ")
                .endsWith(" \n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "P5 2 2 4095\n\0\1\1\0\u000f\u00ff\0\n",
                "P5\r\n2 2\r\n4095\r\n\0\1\1\0\u000f\u00ff\0\n",
                "P2\r\n# by a camera\r\n2 2\r\n4095\r\n1 256 # a row\r\n4095 10"
            })
    void aPgmGivesItsSamplesAndItsWhite(String text) throws IOException {
        Path file = Files.writeString(directory.resolve("a.pgm"), text, StandardCharsets.ISO_8859_1);

        assertThat(new DataFile(file, "a").describe())
                .isEqualTo(new DataFile.Contents(ArrayShape.of(Dtype.UINT16, 2L, 2L), 4095L));
        assertThat(Npys.read(file)).containsExactly(1, 256, 4095, 10);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "P5 2 2 255 abc",
                "P5 2 2 255 abcdP5 2 2 255 efgh",
                "P2 2 2 255 1 2 3 4 5 6",
                "P2 2 2 255 1.5 2 3 4",
                "P2 2 2 9 1 2 3 10"
            })
    void aPgmThatContradictsItsHeaderIsRefused(String text) throws IOException {
        Path file = Files.writeString(directory.resolve("a.pgm"), text);

        assertThatThrownBy(() -> Npys.read(file)).isInstanceOf(BadInput.class).hasMessageStartingWith("a.pgm ");
    }

    @ParameterizedTest
    @CsvSource({"png, 8", "png, 16", "tiff, 8", "tiff, 16"})
    void aGreyPictureGivesItsSamplesUnconvertedAndAnyCutOfItIsRefused(String format, int bits) throws IOException {
        BufferedImage image =
                new BufferedImage(30, 20, bits == 8 ? BufferedImage.TYPE_BYTE_GRAY : BufferedImage.TYPE_USHORT_GRAY);
        int[] samples = new Random(1).ints(600, 0, 1 << bits).toArray();
        image.getRaster().setPixels(0, 0, 30, 20, samples);
        Path file = directory.resolve("picture");
        ImageIO.write(image, format, file.toFile());
        byte[] whole = Files.readAllBytes(file);

        assertThat(Npys.shape(file).dims()).containsExactly(20L, 30L);
        assertThat(Npys.read(file))
                .containsExactly(IntStream.of(samples).asDoubleStream().toArray());
        for (int length = 0; length < whole.length - 40; length += 23) {
            Files.write(file, Arrays.copyOf(whole, length));
            assertThatThrownBy(() -> Npys.read(file)).as("cut at " + length).isInstanceOf(BadInput.class);
        }
    }

    @Test
    void aColourPictureIsNoMosaic() throws IOException {
        ImageIO.write(
                new BufferedImage(4, 4, BufferedImage.TYPE_INT_RGB),
                "png",
                directory.resolve("a.png").toFile());

        assertThatThrownBy(() -> Npys.shape(directory.resolve("a.png"))).hasMessageContaining("is a colour picture");
    }
}
