/** The pages about devices, and the list of them that other pages draw on. */
@NullMarked
package dev.ridge.server.dashboard.fleet;

import org.jspecify.annotations.NullMarked;
