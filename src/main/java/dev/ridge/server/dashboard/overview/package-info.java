/** The first page: the fleet, the queue and the alerts at a glance. */
@NullMarked
package dev.ridge.server.dashboard.overview;

import org.jspecify.annotations.NullMarked;
