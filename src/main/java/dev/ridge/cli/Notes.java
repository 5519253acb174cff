package dev.ridge.cli;

/** Warnings and progress, which go to standard error. */
final class Notes {
    private Notes() {}

    static void print(String note) {
        System.err.println("ridge: " + note.replaceAll("[\\p{Cc}\\u202a-\\u202e\\u2066-\\u2069&&[^\\n]]", "?"));
    }
}
