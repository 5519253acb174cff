package dev.ridge.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ridge.fleet.Hardware;
import dev.ridge.fleet.Peaks;
import dev.ridge.testing.Devices;
import dev.ridge.workload.BuiltIn;
import dev.ridge.workload.Fft;
import dev.ridge.workload.Nbody;
import dev.ridge.workload.Precision;
import java.util.List;
import org.junit.jupiter.api.Test;

class CalibrationTest {
    private static final Peaks PEAKS = new Peaks(1, 1, 1, null, null, null);
    private static final Timing SOME_TIME = new Timing(1, 1, 1);

    private static Hardware card(String driver, String fftProblem) {
        return Devices.of(
                        "gpu",
                        Hardware.Kind.GPU,
                        "Tesla V100",
                        null,
                        new Hardware.Setup(driver, null, null, fftProblem))
                .hardware();
    }

    private static Calibration swept(BuiltIn workload) {
        return new Calibration(PEAKS, List.of(new Sample(workload, SOME_TIME)), List.of(), "570.1", 1);
    }

    @Test
    void anotherDriverCallsForANewCalibrationAndSoForNewBlockShapes() {
        Calibration calibration = swept(Fft.of(Precision.FP32, Fft.Kind.C2C, 8L));

        assertThat(calibration.holdsFor(card("570.1", null))).isTrue();
        assertThat(calibration.holdsFor(card("580.2", null))).isFalse();
    }

    @Test
    void soDoesACufftThatHasBeenInstalledSince() {
        Calibration withoutFfts = swept(Nbody.of(Precision.FP32, 8));

        assertThat(withoutFfts.holdsFor(card("570.1", "cuFFT was not found"))).isTrue();
        assertThat(withoutFfts.holdsFor(card("570.1", null))).isFalse();
    }
}
