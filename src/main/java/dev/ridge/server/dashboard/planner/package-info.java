/** The pages that compare cards, ask for plans and show them. */
@NullMarked
package dev.ridge.server.dashboard.planner;

import org.jspecify.annotations.NullMarked;
