package dev.ridge.model;

import dev.ridge.fleet.Device;
import java.util.HashMap;
import java.util.Map;

/** All that Ridge has learned about run times. For use by one thread. */
public final class Predictor {
    private final Map<String, FftModel> fftByDevice = new HashMap<>();
    private final Map<String, ApplicationModel> applications = new HashMap<>();

    public void calibrated(String deviceId, Calibration calibration) {
        fft(deviceId).calibrated(calibration.sweep());
    }

    public void learn(Measurement measurement) {
        if (measurement instanceof Measurement.FftRun run) {
            fft(run.deviceId()).learn(run.sample());
        } else if (measurement instanceof Measurement.ProgramRun run) {
            application(run.application()).learn(run);
        } else if (measurement instanceof Measurement.ProgramFailure failure) {
            application(failure.application()).failed(failure.model());
        }
    }

    public Prediction predict(Work work, Device device) {
        if (work instanceof Work.Program program) {
            return known(program).predict(program.units(), device);
        }
        return fft(device.id()).predict(((Work.Transforms) work).fft(), Strength.of(device));
    }

    /** Whether this is a named application that has yet to be tried on the device's model. */
    public boolean untried(Work work, Device device) {
        return work instanceof Work.Program program
                && program.named()
                && !known(program).triedOn(device.model());
    }

    private FftModel fft(String deviceId) {
        return fftByDevice.computeIfAbsent(deviceId, id -> new FftModel());
    }

    private ApplicationModel application(String name) {
        return applications.computeIfAbsent(name, key -> new ApplicationModel());
    }

    /** Asking about an application leaves no trace of it. */
    private ApplicationModel known(Work.Program program) {
        ApplicationModel model = applications.get(program.application());
        return model != null ? model : new ApplicationModel();
    }
}
