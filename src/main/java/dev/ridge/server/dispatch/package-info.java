/** Feeds the planner, makes its starts durable, and talks to the agents. */
@NullMarked
package dev.ridge.server.dispatch;

import org.jspecify.annotations.NullMarked;
