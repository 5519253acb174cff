/** Devices against time: what ran, what runs and what is planned. */
@NullMarked
package dev.ridge.server.dashboard.timeline;

import org.jspecify.annotations.NullMarked;
