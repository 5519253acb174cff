package dev.ridge.model;

import dev.ridge.fleet.Device;
import dev.ridge.workload.BuiltIn;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** All that Ridge has learned about run times. For use by one thread. */
public final class Predictor {
    private final Map<KernelOn, KernelModel> kernels = new HashMap<>();
    private final Map<String, FileRates> fileRates = new HashMap<>();
    private final Map<String, ApplicationModel> applications = new HashMap<>();

    private record KernelOn(String type, String deviceId) {}

    public void calibrated(String deviceId, Calibration calibration) {
        calibration.sweep().stream()
                .collect(Collectors.groupingBy(sample -> sample.workload().type()))
                .forEach((type, samples) -> kernel(type, deviceId).calibrated(samples));
    }

    public void learn(Measurement measurement) {
        if (measurement instanceof Measurement.KernelRun run) {
            kernel(run.sample().workload().type(), run.deviceId()).learn(run.sample());
            files(run.deviceId()).learn(run.sample());
        } else if (measurement instanceof Measurement.ProgramRun run) {
            application(run.application()).learn(run);
        } else if (measurement instanceof Measurement.ProgramFailure failure) {
            application(failure.application()).learn(failure);
        }
    }

    public Prediction predict(Work work, Device device) {
        if (work instanceof Work.Program program) {
            return known(program).predict(program.units(), device);
        }
        BuiltIn workload = ((Work.Kernel) work).workload();
        return kernel(workload.type(), device.id())
                .predict(workload, Strength.of(device), files(device.id()).seconds(workload));
    }

    /** Whether this is a named application that has yet to be tried on the device's model. */
    public boolean untried(Work work, Device device) {
        if (!(work instanceof Work.Program program && program.named())) {
            return false;
        }
        Prediction prediction = predict(work, device);
        return prediction.runs() == 0 && !prediction.keepsFailing();
    }

    private KernelModel kernel(String type, String deviceId) {
        return kernels.computeIfAbsent(new KernelOn(type, deviceId), key -> new KernelModel());
    }

    private FileRates files(String deviceId) {
        return fileRates.computeIfAbsent(deviceId, id -> new FileRates());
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
