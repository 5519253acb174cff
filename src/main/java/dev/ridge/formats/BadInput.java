package dev.ridge.formats;

/** Input that Ridge refuses. The message names the cause and is fit to show as it is. */
public class BadInput extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public BadInput(String message) {
        super(message);
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
