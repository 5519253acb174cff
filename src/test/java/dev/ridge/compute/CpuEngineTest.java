package dev.ridge.compute;

import dev.ridge.compute.cpu.CpuEngine;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CpuEngineTest extends EngineContract {
    @Override
    Engine engine() {
        return new CpuEngine();
    }

    @Override
    Engine withTinyChunks() {
        return new CpuEngine(300);
    }

    @Test
    void everyLengthOfARealTransformUnpacksRightly() {
        jobs(IntStream.rangeClosed(1, 70).mapToObj(String::valueOf).toArray(String[]::new))
                .forEach(this::matchesADirectDft);
    }
}
