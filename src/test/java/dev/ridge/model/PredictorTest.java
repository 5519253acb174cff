package dev.ridge.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.ridge.fleet.Device;
import dev.ridge.fleet.Peaks;
import dev.ridge.testing.Devices;
import dev.ridge.workload.Fft;
import dev.ridge.workload.Precision;
import java.util.List;
import org.junit.jupiter.api.Test;

class PredictorTest {
    private static final Device K40 = Devices.gpu("k40", "Tesla K40");
    private static final Device V100 = Devices.gpu("v100", "Tesla V100");
    private static final Fft SQUARES = Fft.of(Precision.FP64, Fft.Kind.C2C, 256L, 256L);

    private final Predictor predictor = new Predictor();

    private Prediction predict(Fft fft, Device device) {
        return predictor.predict(Work.of(fft, "owner"), device);
    }

    private Prediction predict(double units, Device device) {
        return predictor.predict(new Work.Program("md", true, units), device);
    }

    private void ran(double units, double seconds, Device device) {
        predictor.learn(new Measurement.ProgramRun(
                "md", device.model(), Strength.of(device).overall(), units, seconds));
    }

    @Test
    void twelveTimesTheFp64PeakIsNotTwelveTimesTheSpeed() {
        Fft job = SQUARES.times(1_000_000);
        double ratio = predict(job, Devices.gpu("690", "GeForce GTX 690")).seconds()
                / predict(job, K40).seconds();

        assertThat(ratio).isBetween(1.0, 4.0);
        assertThat(predict(job, K40).basis()).isEqualTo(Prediction.Basis.CATALOG);
    }

    @Test
    void aCalibrationCarriesOverToLikeShapesAndFinishedJobsOutrankIt() {
        Fft swept = Fft.of(Precision.FP64, Fft.Kind.C2C, 512L, 512L).times(5000);
        Fft job = SQUARES.times(1_000_000);
        double fromCatalog = predict(job, V100).seconds();
        Timing prior = Roofline.of(swept, Strength.of(V100));
        Sample halfAsFast = new Sample(swept, new Timing(0, 2 * prior.dataSeconds(), 2 * prior.computeSeconds()));

        predictor.calibrated(
                "v100", new Calibration(new Peaks(1, 1, 1, null, null, null), List.of(halfAsFast), List.of(), null, 1));

        assertThat(predict(job, V100).seconds()).isCloseTo(2 * fromCatalog, withinPercentage(1));
        assertThat(predict(job, V100).basis()).isEqualTo(Prediction.Basis.CALIBRATION);

        for (double compute : List.of(4.0, 40.0, 4.0)) {
            predictor.learn(new Measurement.KernelRun(
                    "v100", new Sample(SQUARES.times(100_000), new Timing(0.02, 1, compute))));
        }

        assertThat(predict(job, V100).seconds()).isCloseTo(50, withinPercentage(1));
        assertThat(predict(job, V100).runs()).isEqualTo(3);
    }

    @Test
    void anApplicationIsGuessedThenCarriedOverThenKnown() {
        assertThat(predict(100, V100).basis()).isEqualTo(Prediction.Basis.GUESS);
        ran(100, 50, K40);

        assertThat(predict(200, K40)).isEqualTo(new Prediction(100, Prediction.Basis.RUNS, 1));
        assertThat(predict(200, V100).basis()).isEqualTo(Prediction.Basis.OTHER_MODELS);
        assertThat(predict(200, V100).seconds()).isLessThan(100);

        // The newer card turns out to be the slower one.
        ran(100, 90, V100);
        assertThat(predict(200, V100).seconds()).isEqualTo(180);
    }

    @Test
    void filesCostWhatTheyLastCostOnThatDevice() {
        Fft job =
                new Fft(SQUARES.dims(), Precision.FP64, Fft.Kind.C2C, Fft.Direction.FORWARD, 4096, 0, "/in.npy", null);
        double generated = predict(SQUARES.times(4096), V100).seconds();
        assertThat(predict(job, V100).seconds()).isGreaterThan(20 * generated);

        predictor.learn(new Measurement.KernelRun(
                "v100",
                new Sample(
                        job,
                        new Timing(
                                0.02, 100, Roofline.of(job, Strength.of(V100)).computeSeconds()))));

        assertThat(predict(job.times(8192), V100).seconds()).isCloseTo(200, withinPercentage(1));
        assertThat(predict(SQUARES.times(4096), V100).seconds()).isCloseTo(generated, withinPercentage(1));
    }

    @Test
    void aTimeOutIsTheLeastThatARunTakes() {
        ran(100, 1, K40);
        predictor.learn(new Measurement.ProgramFailure("md", V100.model(), 0.5));

        assertThat(predict(100, V100).seconds()).isGreaterThan(50);
    }

    @Test
    void startUpTimeIsToldFromWorkAndOneWildRunIsIgnored() {
        List.of(10.0, 20.0, 40.0, 80.0, 160.0).forEach(units -> ran(units, 30 + units / 2, K40));
        ran(40, 5000, K40);

        assertThat(predict(1000, K40).seconds()).isCloseTo(530, withinPercentage(1));
    }

    @Test
    void aModelOnWhichAnApplicationKeepsFailingCountsAsTried() {
        Work work = new Work.Program("md", true, 1);
        predictor.learn(new Measurement.ProgramFailure("md", K40.model(), 0));
        assertThat(predictor.untried(work, K40)).isTrue();

        predictor.learn(new Measurement.ProgramFailure("md", K40.model(), 0));
        assertThat(predictor.untried(work, K40)).isFalse();
    }
}
