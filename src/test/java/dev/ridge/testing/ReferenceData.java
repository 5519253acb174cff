package dev.ridge.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ridge.host.Environment;
import java.nio.file.Path;

/** The folder of real measurements that {@code RIDGE_REFERENCE_DATA} names. It is no part of the project. */
public final class ReferenceData {
    private static final String UNSET = "RIDGE_REFERENCE_DATA does not name the folder of reference data";

    private ReferenceData() {}

    /** For a test, which is skipped without it. */
    public static Path file(String name) {
        assumeTrue(Environment.get("RIDGE_REFERENCE_DATA").isPresent(), UNSET);
        return required().resolve(name);
    }

    public static Path required() {
        return Path.of(Environment.get("RIDGE_REFERENCE_DATA").orElseThrow(() -> new IllegalStateException(UNSET)));
    }
}
