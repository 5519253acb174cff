package dev.ridge.placement;

/** The offer that a task takes, and by which rule. */
public record Choice(Offer offer, Rule rule) {

    /** The rules, in the order in which they are tried. */
    public enum Rule {
        /** Several devices together finish first. */
        SPLIT,
        /** The application has not run on this model yet, and the device is free. */
        TRIAL,
        /** Too little is known of the job's run time to leave a device idle, so it takes the best free one. */
        BEST_FREE,
        /** Of the devices that are fast enough for the job's time limit, this one finishes first. */
        WITHIN_LIMIT,
        /** A device would finish sooner, but the application keeps failing on its model. */
        PROVEN,
        /** It finishes first, and like every other device is too slow for the time limit. */
        OVER_LIMIT,
        EARLIEST_FINISH
    }

    public boolean startsNow() {
        return offer.waitSeconds() == 0;
    }
}
