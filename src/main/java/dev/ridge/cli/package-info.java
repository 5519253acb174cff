/** The {@code ridge} program: its commands and their output. */
@NullMarked
package dev.ridge.cli;

import org.jspecify.annotations.NullMarked;
