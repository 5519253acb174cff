package dev.ridge.placement;

/** One user's use of the fleet. */
final class Account {
    Quota quota = Quota.USUAL;

    /** Device-seconds, fading with age. A running job counts in full from its start, as predicted. */
    double used;

    /** Running or reserved. */
    int gpus;

    /** The user's use for each share, after {@code more}. The user for whom this is least goes next. */
    double standing(double more) {
        return (used + more) / quota.share();
    }

    boolean mayTake(int moreGpus) {
        return moreGpus == 0 || quota.allows(gpus + (long) moreGpus);
    }
}
