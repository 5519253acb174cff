package dev.ridge.workload;

import dev.ridge.formats.Dtype;

/** A floating-point format. */
public enum Precision {
    FP32(4),
    FP64(8);

    private final int bytes;

    Precision(int bytes) {
        this.bytes = bytes;
    }

    public Dtype real() {
        return this == FP32 ? Dtype.FLOAT32 : Dtype.FLOAT64;
    }

    public Dtype complex() {
        return this == FP32 ? Dtype.COMPLEX64 : Dtype.COMPLEX128;
    }

    public int bytes() {
        return bytes;
    }
}
