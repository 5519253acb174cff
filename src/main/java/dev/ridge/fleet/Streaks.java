package dev.ridge.fleet;

import dev.ridge.formats.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Tells a device that fails job after job from jobs that would fail anywhere. A device is blamed only while another shows that the work can succeed, and is
 * cleared as soon as the same work fails on that other too.
 */
public final class Streaks {
    /** Failures in a row that are worth a self-test; that are blamed if the same application does well elsewhere; and if any does. */
    public static final int WORTH_A_TEST = 3;

    private static final int OF_ONE_APPLICATION = 5;
    private static final int OF_ANY = 10;
    /** A job that has run this many times as long as the failed ones did is taken to be doing well. */
    private static final double OUTLASTING = 3;

    private static final double LEAST_SECONDS = 0.2;
    private static final Duration GRUDGE = Duration.ofHours(1);
    private static final int MAX_APPLICATIONS = 32;

    private final Map<String, Streak> streaks = new HashMap<>();
    private final Map<String, Success> successes = new HashMap<>();
    private final Map<String, Instant> failingByThemselves = new HashMap<>();

    /** A job that is running now. */
    public record Running(String deviceId, String application, Instant since) {}

    /**
     * What a failure shows.
     *
     * @param blamed whether the device is to be taken out
     * @param cleared the devices that were taken out for what now seems the job's own fault
     */
    public record Verdict(int inARow, boolean blamed, List<String> cleared) {}

    private record Success(String application, Instant at) {}

    private static final class Streak {
        final Instant since;
        final Set<String> applications = new HashSet<>();
        int length;
        double longestSeconds;
        /** The devices on which the work did well, once this one has been blamed. */
        Set<String> witnesses = Set.of();

        Streak(Instant since) {
            this.since = since;
        }
    }

    public void succeeded(String deviceId, String application, Instant at) {
        forgive(deviceId);
        successes.put(deviceId, new Success(application, at));
    }

    public void forgive(String deviceId) {
        streaks.remove(deviceId);
    }

    /** The running jobs are asked for only when they matter. */
    public Verdict failed(
            String deviceId, String application, Instant start, Instant end, Supplier<Stream<Running>> running) {
        List<String> cleared = streaks.entrySet().stream()
                .filter(other -> other.getValue().witnesses.contains(deviceId)
                        && other.getValue().applications.contains(application))
                .map(Map.Entry::getKey)
                .toList();
        cleared.forEach(this::forgive);
        failingByThemselves.values().removeIf(at -> at.isBefore(end.minus(GRUDGE)));
        if (!cleared.isEmpty() || failingByThemselves.containsKey(application)) {
            failingByThemselves.put(application, end);
            return new Verdict(0, false, cleared);
        }
        Streak streak = streaks.computeIfAbsent(deviceId, id -> new Streak(start));
        streak.length++;
        streak.longestSeconds = Math.max(streak.longestSeconds, Durations.seconds(start, end));
        if (streak.applications.size() < MAX_APPLICATIONS) {
            streak.applications.add(application);
        }
        if (streak.length >= OF_ONE_APPLICATION) {
            streak.witnesses = witnesses(streak, end, running.get());
        }
        return new Verdict(streak.length, !streak.witnesses.isEmpty(), List.of());
    }

    private Set<String> witnesses(Streak streak, Instant now, Stream<Running> running) {
        Predicate<String> telling = application -> streak.applications.contains(application)
                || (streak.length >= OF_ANY && streak.applications.size() > 2);
        double enough = Math.max(LEAST_SECONDS, OUTLASTING * streak.longestSeconds);
        return Stream.concat(
                        successes.entrySet().stream()
                                .filter(last -> !last.getValue().at().isBefore(streak.since)
                                        && telling.test(last.getValue().application()))
                                .map(Map.Entry::getKey),
                        running.filter(job -> telling.test(job.application())
                                        && Durations.seconds(job.since(), now) >= enough)
                                .map(Running::deviceId))
                .filter(other -> !streaks.containsKey(other))
                .collect(Collectors.toSet());
    }
}
