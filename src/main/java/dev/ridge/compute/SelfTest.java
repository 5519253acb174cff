package dev.ridge.compute;

import dev.ridge.api.Computed;
import dev.ridge.api.Errand;
import dev.ridge.compute.cpu.CpuEngine;
import dev.ridge.formats.Sizes;
import dev.ridge.workload.BuiltIn;
import dev.ridge.workload.Fft;
import dev.ridge.workload.Nbody;
import dev.ridge.workload.Precision;
import dev.ridge.workload.Stencil;
import java.util.List;
import java.util.stream.Stream;

/** Checks that a device computes rightly: its memory, and then a small FFT, n-body and stencil job against the CPU's result. */
final class SelfTest {
    private SelfTest() {}

    static Errand.Verdict of(Engine engine, boolean ffts) {
        long tested = engine.testMemory();
        Engine reference = new CpuEngine();
        List<BuiltIn> jobs = Stream.of(Precision.values())
                .<BuiltIn>flatMap(precision -> Stream.of(
                        Fft.of(precision, Fft.Kind.C2C, 96L, 128L).times(32),
                        Stencil.of(precision, 500L, 600L).times(10),
                        Nbody.of(precision, 1000).times(2)))
                .filter(job -> ffts || !(job instanceof Fft))
                .toList();
        for (BuiltIn job : jobs) {
            Computed expected = reference.run(Engine.Run.of(job, List.of()));
            Computed found = engine.run(Engine.Run.of(job, List.of()));
            double tolerance = (job.precision() == Precision.FP32 ? 1e-3 : 1e-9) * expected.norm();
            if (!(Math.abs(found.checksum() - expected.checksum()) <= tolerance
                    && Math.abs(found.norm() - expected.norm()) <= tolerance)) {
                return new Errand.Verdict(
                        false,
                        "`" + job.summary() + "` gave the checksum " + found.checksum() + " in place of "
                                + expected.checksum() + ".");
            }
        }
        return new Errand.Verdict(
                true,
                (tested == 0 ? "" : Sizes.format(tested) + " of memory held what was written, and ") + jobs.size()
                        + " jobs gave the right results.");
    }
}
