/** What the cards' sensors say, now and over time. */
@NullMarked
package dev.ridge.server.telemetry;

import org.jspecify.annotations.NullMarked;
