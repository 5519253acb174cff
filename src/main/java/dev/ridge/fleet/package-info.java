/** Devices, what is known about them, and the card catalog. */
@NullMarked
package dev.ridge.fleet;

import org.jspecify.annotations.NullMarked;
