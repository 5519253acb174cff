package dev.ridge.api;

/** How an attempt ended. */
public enum Ending {
    SUCCEEDED,
    FAILED,
    TIMED_OUT,
    CANCELLED,
    /** Its node lost it, through no fault of the job's. */
    LOST
}
