package dev.ridge.placement;

import dev.ridge.workload.Requirements;
import java.util.Comparator;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** A task in the queue. What orders it may change only while it is in no line. */
final class Entry extends Line.Node {
    static final Comparator<Entry> ORDER =
            (one, other) -> one.id == other.id ? 0 : one.precedes(other.tier, other.key, other.id) ? -1 : 1;

    final Task task;
    final Account account;
    final long id;
    final double since;

    /** Its height in a treap: as good as random, and the same in every run. */
    final long lot;

    /** Twice the priority that it has earned, and one more while it hurries for its deadline. Higher goes first. */
    long tier;

    /** Within a tier, lower goes first. */
    double key;

    Kind kind = Kind.NONE;

    /** Where its units lie between those of its kind's two predictions. */
    double size;

    /** Which of its kind's options it waits for; negative while no device can take it. */
    int choice = -1;

    int seats;
    double work;

    @Nullable
    Reservation reservation;

    long weighedInRound;

    /** Whether splitting has been found not to pay for now. */
    boolean whole;

    boolean gone;

    Entry(Task task, Account account) {
        this.task = task;
        this.account = account;
        id = task.id();
        since = Planner.seconds(task.since());
        lot = new SplittableRandom(id).nextLong();
        tier = 2 * task.terms().priority();
    }

    boolean precedes(long otherTier, double otherKey, long otherId) {
        return tier != otherTier ? tier > otherTier : key != otherKey ? key < otherKey : id < otherId;
    }

    Demand demand() {
        return task.demand();
    }

    Requirements requires() {
        return task.demand().requires();
    }

    Option option() {
        return kind.option(choice);
    }

    /** Its run time under one of its kind's options. */
    double seconds(int option) {
        return kind.seconds(option, size);
    }

    boolean hurries() {
        return (tier & 1) == 1;
    }
}
