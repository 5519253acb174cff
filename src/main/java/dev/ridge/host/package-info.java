/** The machine that a Ridge process runs on: its data directory, its child processes and its log. */
@NullMarked
package dev.ridge.host;

import org.jspecify.annotations.NullMarked;
