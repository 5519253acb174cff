/** The work that a plan is for: where it is read from, how it grows, and how fast it would run on each card. */
@NullMarked
package dev.ridge.capacity.demand;

import org.jspecify.annotations.NullMarked;
