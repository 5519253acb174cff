package dev.ridge.workload;

/** A floating-point format. */
public enum Precision {
    FP32(4),
    FP64(8);

    private final int bytes;

    Precision(int bytes) {
        this.bytes = bytes;
    }

    public int bytes() {
        return bytes;
    }
}
