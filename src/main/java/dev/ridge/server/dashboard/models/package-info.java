/** The page about what Ridge has learned, and how well it predicts. */
@NullMarked
package dev.ridge.server.dashboard.models;

import org.jspecify.annotations.NullMarked;
