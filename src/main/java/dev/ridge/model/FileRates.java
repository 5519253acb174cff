package dev.ridge.model;

import dev.ridge.workload.BuiltIn;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.stream.Stream;

/** How fast files reach one device and leave it: over a shared file system, and through the server. */
final class FileRates {
    /** Until a job shows better: a fair disk, and a gigabit network. */
    private static final double SHARED_BYTES_PER_SECOND = 1e9;

    private static final double UPLOADED_BYTES_PER_SECOND = 1e8;

    /** The time of a smaller file is mostly latency. */
    private static final double TELLING_BYTES = 16e6;

    private static final int REMEMBERED = 9;

    private final Deque<Double> shared = new ArrayDeque<>();
    private final Deque<Double> uploaded = new ArrayDeque<>();

    void learn(Sample sample) {
        if (sample.workload().fileBytes() >= TELLING_BYTES && sample.timing().dataSeconds() > 0) {
            Deque<Double> rates = throughServer(sample.workload()) ? uploaded : shared;
            rates.addLast(sample.workload().fileBytes() / sample.timing().dataSeconds());
            if (rates.size() > REMEMBERED) {
                rates.removeFirst();
            }
        }
    }

    double seconds(BuiltIn workload) {
        boolean throughServer = throughServer(workload);
        Deque<Double> rates = throughServer ? uploaded : shared;
        double usual = throughServer ? UPLOADED_BYTES_PER_SECOND : SHARED_BYTES_PER_SECOND;
        return workload.fileBytes()
                / (rates.isEmpty() ? usual : Median.of(rates.stream().mapToDouble(rate -> rate)));
    }

    private static boolean throughServer(BuiltIn workload) {
        return Stream.of(workload.input(), workload.output()).anyMatch(file -> file != null && !BuiltIn.shared(file));
    }
}
