package dev.ridge.compute;

import dev.ridge.compute.cpu.CpuEngine;

class CpuKernelsTest extends KernelContract {
    @Override
    Engine engine() {
        return new CpuEngine(100);
    }
}
