/** Decides which device each task gets, and when, and says why. It has no clock, threads or storage of its own. */
@NullMarked
package dev.ridge.placement;

import org.jspecify.annotations.NullMarked;
