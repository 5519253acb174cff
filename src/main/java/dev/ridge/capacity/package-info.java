/** Runs the production planner on a simulated clock, over a fleet that need not exist. */
@NullMarked
package dev.ridge.capacity;

import org.jspecify.annotations.NullMarked;
