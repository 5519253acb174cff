package dev.ridge;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ridge.compute.cuda.CudaInventory;
import dev.ridge.fleet.Hardware;
import dev.ridge.formats.Failure;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Assumptions;

/** Lets a test that needs a real GPU skip, with the reason, where there is none. */
public final class Gpus {
    private Gpus() {}

    public static Hardware assumeOneThatRunsFfts() {
        List<Hardware> gpus;
        try {
            gpus = CudaInventory.gpus();
        } catch (Failure e) {
            return Assumptions.abort(e.getMessage());
        }
        assumeTrue(!gpus.isEmpty(), "CUDA sees no GPU");
        Optional<String> obstacle = gpus.get(0).fftObstacle();
        assumeTrue(obstacle.isEmpty(), obstacle::get);
        return gpus.get(0);
    }
}
