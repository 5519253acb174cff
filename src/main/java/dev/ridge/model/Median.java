package dev.ridge.model;

import java.util.stream.DoubleStream;

/** The middle value, which a few wild ones do not move. */
public final class Median {
    private Median() {}

    public static double of(DoubleStream values) {
        double[] sorted = values.sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
