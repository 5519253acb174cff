package dev.ridge.formats;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;

/** Something that went wrong through no fault of the input, in one sentence that says what to do about it. */
public class Failure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public Failure(String message) {
        super(message);
    }

    public Failure(String message, Throwable cause) {
        super(message, cause);
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }

    /** The first line of the first cause of a failure that frameworks have wrapped in their own. */
    public static String describeRoot(Throwable thrown) {
        return thrown.getCause() == null || thrown instanceof Failure
                ? describe(thrown).split("\n", 2)[0]
                : describeRoot(thrown.getCause());
    }

    /** Any exception as words for a person. File exceptions carry only a path, so they get their cause added. */
    public static String describe(Throwable thrown) {
        Throwable e = thrown instanceof UncheckedIOException io ? requireNonNull(io.getCause()) : thrown;
        if (e instanceof NoSuchFileException missing) {
            return missing.getFile() + " does not exist";
        }
        if (e instanceof AccessDeniedException denied) {
            return "this account may not use " + denied.getFile();
        }
        if (e instanceof FileAlreadyExistsException file) {
            return file.getFile() + " is in the way";
        }
        return requireNonNullElse(e.getMessage(), e.getClass().getSimpleName());
    }
}
