package dev.ridge.fleet;

/** A fact about a device, and where it came from. */
public record Figure<T>(T value, Source source) {

    /** From the most trusted to the least. */
    public enum Source {
        MEASURED,
        DRIVER,
        DECLARED,
        IMPORTED,
        CATALOG
    }
}
