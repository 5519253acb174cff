/** The admin's choices for the queue, and what each user has had of the fleet. */
@NullMarked
package dev.ridge.server.policy;

import org.jspecify.annotations.NullMarked;
