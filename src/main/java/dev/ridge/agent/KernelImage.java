package dev.ridge.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.ridge.api.CommandFailure;
import dev.ridge.formats.Failure;
import dev.ridge.workload.Command;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;

/** Recognises a command that failed because its program was built for other architectures. */
final class KernelImage {
    private static final int TAIL_BYTES = 64 * 1024;

    private KernelImage() {}

    /** By the end of its log, and of the files that a batch script writes in its place. */
    static boolean missing(HeldAttempt attempt) {
        Command command = (Command) attempt.assignment().workload();
        Stream<Path> redirected = Stream.ofNullable(command.script())
                .flatMap(script -> Stream.of(script.output(), script.error()))
                .filter(Objects::nonNull)
                .map(name -> Path.of(requireNonNullElse(command.workdir(), "/")).resolve(name));
        try {
            return CommandFailure.lacksKernelImage(tail(attempt.log()))
                    || (command.script() != null
                            && Owner.of(attempt.assignment())
                                    .onFiles(() -> redirected
                                            .filter(Files::isRegularFile)
                                            .anyMatch(file -> CommandFailure.lacksKernelImage(tail(file)))));
        } catch (IOException | Failure e) {
            return false;
        }
    }

    private static String tail(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            in.skipNBytes(Math.max(0, Files.size(file) - TAIL_BYTES));
            return new String(in.readNBytes(TAIL_BYTES), UTF_8);
        } catch (IOException e) {
            return "";
        }
    }
}
