package dev.ridge.server.jobs;

import dev.ridge.api.Ending;
import dev.ridge.model.Measurement;
import dev.ridge.placement.Task;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What one transaction has changed, for the board to follow once it is committed: first the withdrawals, then the rest. */
public final class Effects {
    /** Jobs whose queued tasks have left the queue. */
    public final Set<Long> withdrawn = new LinkedHashSet<>();

    public final List<Task> queued = new ArrayList<>();

    /** Attempts that have begun, or whose orders have changed. */
    public final List<LiveAttempt> live = new ArrayList<>();

    /** Every job that looks different now, and those of them that have ended. */
    public final Set<Long> changed = new LinkedHashSet<>();

    public final Set<Long> ended = new LinkedHashSet<>();

    /** For the end of an attempt, what it has been taken for. */
    public Optional<Ending> ending = Optional.empty();

    public Optional<Measurement> lesson = Optional.empty();
}
