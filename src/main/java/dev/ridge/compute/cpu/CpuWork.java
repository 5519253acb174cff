package dev.ridge.compute.cpu;

import dev.ridge.formats.ArrayShape;
import dev.ridge.workload.BuiltIn;
import dev.ridge.workload.Debayer;
import dev.ridge.workload.Fft;
import dev.ridge.workload.Nbody;
import dev.ridge.workload.Stencil;

/** One workload on the CPU, with room for a chunk of items. Every scalar is a double, whatever the job's precision. */
interface CpuWork {
    static CpuWork of(BuiltIn workload, int capacity) {
        if (workload instanceof Fft fft) {
            return new CpuFft(fft, capacity);
        }
        if (workload instanceof Debayer debayer) {
            return new CpuDebayer(debayer, capacity);
        }
        return workload instanceof Nbody nbody ? new CpuNbody(nbody) : new CpuStencil((Stencil) workload);
    }

    static double[] array(ArrayShape item, int items) {
        return new double[Math.toIntExact(item.scalars() * items)];
    }

    double[] input();

    /** Readies the input, which is uniform noise if it was {@code generated}. This is not timed as computing. */
    default void prepare(int items, boolean generated) {}

    void step(int items);

    /** After the last step. */
    double[] output();
}
