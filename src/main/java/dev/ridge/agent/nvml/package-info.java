/** NVIDIA's management library, through JNA. */
@NullMarked
package dev.ridge.agent.nvml;

import org.jspecify.annotations.NullMarked;
