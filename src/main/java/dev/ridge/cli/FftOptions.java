package dev.ridge.cli;

import dev.ridge.formats.BadInput;
import dev.ridge.formats.Numbers;
import dev.ridge.formats.Words;
import dev.ridge.workload.Fft;
import dev.ridge.workload.InvalidField;
import dev.ridge.workload.Precision;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code submit fft}. */
final class FftOptions {
    @Option(
            names = "--dims",
            order = 10,
            paramLabel = "NxN",
            description = "fft: one to three lengths, such as 256x256.")
    @Nullable
    String dims;

    @Option(names = "--precision", order = 11, paramLabel = "P", description = "fft: fp32 or fp64 (the default).")
    @Nullable
    String precision;

    @Option(names = "--kind", order = 12, paramLabel = "K", description = "fft: c2c (the default), r2c or c2r.")
    @Nullable
    String kind;

    @Option(
            names = "--direction",
            order = 13,
            paramLabel = "D",
            description = "fft: forward or inverse. Default: forward, but inverse for c2r.")
    @Nullable
    String direction;

    @Option(names = "--count", order = 14, paramLabel = "N", description = "fft: how many transforms. Default: 1.")
    @Nullable
    Long count;

    @Option(
            names = "--seed",
            order = 15,
            paramLabel = "N",
            description = "fft: the seed of the generated data. Default: 0.")
    @Nullable
    Long seed;

    boolean given() {
        return Stream.of(dims, precision, kind, direction, count, seed).anyMatch(Objects::nonNull);
    }

    Fft fft() {
        if (dims == null || !dims.matches("-?\\d+([xX*,×]-?\\d+)*")) {
            throw new InvalidField(
                    "--dims",
                    dims == null ? "is required, as in --dims 256x256" : "must look like 256x256, not '" + dims + "'");
        }
        return Fft.withDefaults(
                Stream.of(dims.split("[xX*,×]", -1))
                        .map(length -> parsed("--dims", length, Numbers::whole))
                        .toList(),
                precision == null ? null : parsed("--precision", precision, word -> Words.parse(Precision.class, word)),
                kind == null ? null : parsed("--kind", kind, word -> Words.parse(Fft.Kind.class, word)),
                direction == null
                        ? null
                        : parsed("--direction", direction, word -> Words.parse(Fft.Direction.class, word)),
                count,
                seed);
    }

    static <T> T parsed(String option, String text, Function<String, T> parser) {
        try {
            return parser.apply(text);
        } catch (BadInput e) {
            throw new InvalidField(option, e.getMessage());
        }
    }
}
