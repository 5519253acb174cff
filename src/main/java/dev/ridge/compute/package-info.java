/** The worker process, which serves one device: it runs built-in workloads, times them, and calibrates. */
@NullMarked
package dev.ridge.compute;

import org.jspecify.annotations.NullMarked;
