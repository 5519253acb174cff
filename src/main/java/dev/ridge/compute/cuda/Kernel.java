package dev.ridge.compute.cuda;

import jcuda.Pointer;
import jcuda.driver.CUfunction;
import jcuda.driver.JCudaDriver;

/** One of Ridge's kernels. Each {@code arg} must have the very type that the kernel declares. */
record Kernel(CUfunction function) {
    /** {@code BLOCK} in {@code kernels/signal.cu}, which depends on it. */
    static final int BLOCK = 256;

    /** The blocks that cover {@code count} things, when one block takes {@code perBlock}. */
    static int blocks(long count, int perBlock) {
        return Math.toIntExact((count + perBlock - 1) / perBlock);
    }

    void launch(int blocks, Pointer... arguments) {
        Pointer list = arguments.length == 0 ? null : Pointer.to(arguments);
        Cuda.check(JCudaDriver.cuLaunchKernel(function, blocks, 1, 1, BLOCK, 1, 1, 0, null, list, null));
    }

    static Pointer arg(DeviceBuffer buffer) {
        return arg(buffer.address());
    }

    static Pointer arg(long value) {
        return Pointer.to(new long[] {value});
    }

    static Pointer arg(int value) {
        return Pointer.to(new int[] {value});
    }

    static Pointer arg(float value) {
        return Pointer.to(new float[] {value});
    }
}
