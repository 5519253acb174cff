package dev.ridge.server.devices;

import dev.ridge.api.DeviceInfo;
import dev.ridge.fleet.Catalog;
import dev.ridge.fleet.Device;
import dev.ridge.fleet.Stamp;
import dev.ridge.model.Calibration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A device as the inventory holds it. */
public record KnownDevice(
        Device device,
        boolean retired,
        @Nullable Calibration calibration,
        @Nullable String problem,
        Stamp stamp) {

    public KnownDevice with(Device changed) {
        return new KnownDevice(changed, retired, calibration, problem, stamp);
    }

    public String nodeId() {
        return device.host().id();
    }

    public boolean needsCalibration() {
        return device.hardware().runsKernels()
                && (calibration == null || !calibration.holdsFor(device.hardware(), stamp));
    }

    public DeviceInfo info(@Nullable Long job) {
        List<String> notes = new ArrayList<>();
        Optional.ofNullable(problem).ifPresent(notes::add);
        if (device.hardware().declaredAs() == null) {
            device.hardware().fftObstacle().ifPresent(obstacle -> notes.add("It runs no FFTs: " + obstacle));
        } else if (device.gpu() && device.card() == null) {
            notes.add(
                    "The card catalog has no such model, so only finished jobs tell its speed; `ridge cards --add` adds one."
                            + Catalog.builtIn()
                                    .suggest(device.model())
                                    .map(meant -> " Did you mean '" + meant + "'?")
                                    .orElse(""));
        }
        return DeviceInfo.of(device, job, calibration, notes);
    }
}
