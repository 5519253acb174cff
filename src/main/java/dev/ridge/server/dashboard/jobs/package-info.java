/** The pages that list, show and submit jobs. */
@NullMarked
package dev.ridge.server.dashboard.jobs;

import org.jspecify.annotations.NullMarked;
