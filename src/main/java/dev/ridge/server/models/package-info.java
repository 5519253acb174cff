/** The measurements that the run-time models are built from. */
@NullMarked
package dev.ridge.server.models;

import org.jspecify.annotations.NullMarked;
