/** The CPU as a device, and as the reference for the GPU's results. */
@NullMarked
package dev.ridge.compute.cpu;

import org.jspecify.annotations.NullMarked;
