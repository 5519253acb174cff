package dev.ridge.model;

/**
 * The expected wall time of one attempt.
 *
 * @param runs how many finished jobs of the same sort stand behind it
 * @param failures how often the application has failed on a model where it has never succeeded
 */
public record Prediction(double seconds, Basis basis, int runs, int failures) {
    /** One failure may be the job's own fault. After a second, the model has had its trial. */
    private static final int FAILED_TRIALS = 2;

    public Prediction(double seconds, Basis basis, int runs) {
        this(seconds, basis, runs, 0);
    }

    public boolean keepsFailing() {
        return failures >= FAILED_TRIALS;
    }

    /** The best evidence behind a prediction, from weakest to strongest. */
    public enum Basis {
        /** An application that has never finished anywhere. Only the ratios between devices mean anything. */
        GUESS,
        /** Rated figures of a device that has not been measured. */
        CATALOG,
        /** The application's runs on other models, scaled by the cards' figures. */
        OTHER_MODELS,
        CALIBRATION,
        RUNS
    }
}
