/** Predicts a job's run time on a device, and learns from the jobs that end. */
@NullMarked
package dev.ridge.model;

import org.jspecify.annotations.NullMarked;
