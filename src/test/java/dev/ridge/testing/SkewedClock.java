package dev.ridge.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Map;

/** A time of day that a test can move, for the processes that it starts with {@link #variables}. */
public final class SkewedClock {
    private final Path library;
    private final Path file;

    public SkewedClock(Path directory, String name) throws IOException {
        library = directory.resolve("skew.so");
        file = Files.write(directory.resolve(name + ".skew"), new byte[Long.BYTES]);
        if (!Files.exists(library)) {
            Path source = directory.resolve("skew.c");
            try (InputStream text = SkewedClock.class.getResourceAsStream("/clock/skew.c")) {
                Files.copy(text, source);
            }
            assertThat(Program.tool("cc", "-shared", "-fPIC", "-o", library.toString(), source.toString(), "-ldl"))
                    .isTrue();
        }
    }

    public Map<String, String> variables() {
        return Map.of("LD_PRELOAD", library.toString(), "SKEW_FILE", file.toString());
    }

    public void set(Duration skew) throws IOException {
        Files.write(
                file,
                ByteBuffer.allocate(Long.BYTES)
                        .order(ByteOrder.nativeOrder())
                        .putLong(skew.toSeconds())
                        .array(),
                StandardOpenOption.WRITE);
    }
}
