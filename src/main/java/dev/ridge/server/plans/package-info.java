/** Capacity plans: on request and on a schedule, each in a process of its own. */
@NullMarked
package dev.ridge.server.plans;

import org.jspecify.annotations.NullMarked;
