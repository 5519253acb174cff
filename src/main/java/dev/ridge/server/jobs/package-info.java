/** Jobs, their tasks, attempts and logs: stored, changed and shown. */
@NullMarked
package dev.ridge.server.jobs;

import org.jspecify.annotations.NullMarked;
