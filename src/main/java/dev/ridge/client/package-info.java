/** The HTTP client of the CLI and the agent. */
@NullMarked
package dev.ridge.client;

import org.jspecify.annotations.NullMarked;
