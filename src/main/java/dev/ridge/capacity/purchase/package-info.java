/** Fleets on paper, their limits, their replays, and the search for what to buy. */
@NullMarked
package dev.ridge.capacity.purchase;

import org.jspecify.annotations.NullMarked;
