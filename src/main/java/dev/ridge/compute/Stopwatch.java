package dev.ridge.compute;

/** Wall time, in seconds. */
public final class Stopwatch {
    private final long start = System.nanoTime();

    public static double time(Runnable work) {
        Stopwatch watch = new Stopwatch();
        work.run();
        return watch.seconds();
    }

    public double seconds() {
        return (System.nanoTime() - start) / 1e9;
    }
}
