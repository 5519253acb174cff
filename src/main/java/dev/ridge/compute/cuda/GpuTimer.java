package dev.ridge.compute.cuda;

import jcuda.driver.CUevent;
import jcuda.driver.CUevent_flags;
import jcuda.driver.JCudaDriver;

/** Times queued work by the GPU's own clock. */
final class GpuTimer implements AutoCloseable {
    private final CUevent start = event();
    private final CUevent end = event();
    private boolean pending;

    /** Queues {@code work} between two marks, and does not wait for it. */
    GpuTimer around(Runnable work) {
        Cuda.check(JCudaDriver.cuEventRecord(start, null));
        work.run();
        Cuda.check(JCudaDriver.cuEventRecord(end, null));
        pending = true;
        return this;
    }

    /** Waits for the work and returns its seconds; zero if there is none to collect. */
    double collect() {
        float[] millis = new float[1];
        if (pending) {
            Cuda.check(JCudaDriver.cuEventSynchronize(end));
            Cuda.check(JCudaDriver.cuEventElapsedTime(millis, start, end));
            pending = false;
        }
        return millis[0] / 1000.0;
    }

    private static CUevent event() {
        CUevent event = new CUevent();
        // Waiting sleeps. By default it would spin on a core that a job on the CPU could use.
        Cuda.check(JCudaDriver.cuEventCreate(event, CUevent_flags.CU_EVENT_BLOCKING_SYNC));
        return event;
    }

    @Override
    public void close() {
        JCudaDriver.cuEventDestroy(start);
        JCudaDriver.cuEventDestroy(end);
    }
}
