package dev.ridge.model;

/**
 * The expected wall time of one attempt.
 *
 * @param runs how many finished jobs of the same sort stand behind it
 */
public record Prediction(double seconds, Basis basis, int runs) {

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
