package dev.ridge.placement;

import dev.ridge.model.Oracle;
import dev.ridge.model.Work;
import dev.ridge.workload.Requirements;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Sorts jobs into their {@link Kind kinds}, and keeps the predictions of those fresh. */
final class Kinds {
    private static final int MAX_REMEMBERED = 50_000;

    private final Oracle oracle;
    private final Fleet fleet;
    private final Map<Screen, Screening> screenings = new HashMap<>();
    private final Map<Key, Kind> kinds = new HashMap<>();
    private final Map<String, Long> changedAt = new HashMap<>();
    private long allChangedAt;
    private long clock;

    /** What the constraints look at. All commands with the same requirements pass or fail alike. */
    private record Screen(Requirements requires, @Nullable Work builtIn, Set<String> barred) {}

    private record Key(Work least, Requirements requires, Set<String> barred) {}

    Kinds(Oracle oracle, Fleet fleet) {
        this.oracle = oracle;
        this.fleet = fleet;
    }

    /** The pools are new. */
    void clear() {
        screenings.clear();
        kinds.clear();
    }

    void changed(Oracle.Changes changes) {
        if (changes.all() || changedAt.size() > MAX_REMEMBERED) {
            allChangedAt = ++clock;
            changedAt.clear();
        }
        changes.topics().forEach(topic -> changedAt.put(topic, ++clock));
    }

    void sort(Entry entry) {
        if (kinds.size() > MAX_REMEMBERED) {
            clear();
        }
        Demand demand = entry.demand();
        List<Work> ends = Kind.ends(demand.work());
        entry.kind = kinds.computeIfAbsent(
                new Key(ends.get(0), demand.requires(), demand.barred()),
                key -> new Kind(
                        screenings.computeIfAbsent(
                                new Screen(
                                        demand.requires(),
                                        demand.work() instanceof Work.Kernel ? demand.work() : null,
                                        demand.barred()),
                                screen -> Screening.of(demand, fleet.pools(), fleet.hasGpu())),
                        ends));
        entry.size = entry.kind.size(demand.work());
    }

    void freshen(Entry entry) {
        Kind kind = entry.kind;
        if (kind.predictedAt < clock
                && kind.predictedAt < Math.max(allChangedAt, changedAt.getOrDefault(entry.topic, 0L))) {
            kind.predict(oracle);
        }
        kind.predictedAt = clock;
    }
}
