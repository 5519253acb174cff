/** GPUs: the driver through JCuda, cuFFT through JNA, and Ridge's own kernels as PTX. */
@NullMarked
package dev.ridge.compute.cuda;

import org.jspecify.annotations.NullMarked;
