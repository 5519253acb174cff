package dev.ridge.server.kubernetes;

import dev.ridge.api.Ending;
import org.jspecify.annotations.Nullable;

/** How an attempt ends, and why. */
record Ruling(Ending ending, @Nullable String reason) {}
