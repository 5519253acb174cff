package dev.ridge.capacity.report;

import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** The unit in which the longest of some times reads well. */
public record TimeScale(String name, double seconds) {
    public static TimeScale of(DoubleStream times) {
        double longest = times.max().orElse(0);
        return Stream.of(new TimeScale("days", 86_400), new TimeScale("hours", 3600), new TimeScale("minutes", 60))
                .filter(unit -> longest >= 3 * unit.seconds)
                .findFirst()
                .orElse(new TimeScale("seconds", 1));
    }
}
