package dev.ridge.fleet;

/**
 * Something that has gone wrong with a device, or with a node's driver.
 *
 * @param key the same for the same occurrence, so that a fault that an admin has passed over does not count again
 */
public record Fault(Kind kind, String key, String message) {
    /** What sort of fault. */
    public enum Kind {
        LOST,
        XID,
        ECC,
        SELF_TEST,
        FAILING_JOBS,
        DRIVER_MISMATCH,
        NO_DRIVER
    }
}
