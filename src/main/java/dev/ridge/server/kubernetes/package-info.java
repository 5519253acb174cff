/** Runs attempts as Jobs of a Kubernetes cluster, on the very GPUs that placement chose. */
@NullMarked
package dev.ridge.server.kubernetes;

import org.jspecify.annotations.NullMarked;
