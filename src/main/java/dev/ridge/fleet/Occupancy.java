package dev.ridge.fleet;

/**
 * What others than Ridge take of a card.
 *
 * @param foreignMib held by processes that are no job of this card's, a desktop's among them
 * @param display whether it drives one
 */
public record Occupancy(long foreignMib, boolean display) {
    public static final Occupancy NONE = new Occupancy(0, false);
}
