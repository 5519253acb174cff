package dev.ridge.server.dispatch;

import dev.ridge.api.Errand;
import dev.ridge.fleet.DeviceState;
import dev.ridge.fleet.Stamp;
import dev.ridge.model.Calibration;
import dev.ridge.model.Finding;
import dev.ridge.model.Measurement;
import dev.ridge.server.alerts.Alerts;
import dev.ridge.server.devices.KnownDevice;
import dev.ridge.server.models.Measurements;
import dev.ridge.server.web.Watches;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Brings evidence to the models, and acts on what they make of it: with alerts, and with new calibrations. */
@ApplicationScoped
public class Learning {
    /** A device that keeps changing pace would otherwise do little but calibrate. */
    private static final Duration BETWEEN_CALIBRATIONS = Duration.ofHours(1);

    private final Measurements measurements;
    private final Alerts alerts;
    private final Watches watches;
    private final Map<String, Instant> recalibrated = new HashMap<>();

    Learning(Measurements measurements, Alerts alerts, Watches watches) {
        this.measurements = measurements;
        this.alerts = alerts;
        this.watches = watches;
    }

    /** A finished job, which is stored already. */
    void fromJob(Board board, Measurement lesson) {
        board.learn(lesson);
        Instant now = Dispatcher.now();
        for (Finding finding : board.predictor().takeFindings()) {
            alerts.note(finding, now);
            if (finding.kind() == Finding.Kind.SLOWER
                    && finding.message() != null
                    && recalibrated
                            .getOrDefault(finding.deviceId(), Instant.MIN)
                            .isBefore(now.minus(BETWEEN_CALIBRATIONS))) {
                recalibrated.put(finding.deviceId(), now);
                board.device(finding.deviceId()).ifPresent(known -> calibrate(board, known));
            }
        }
    }

    /** A node's word on a device, which the inventory has taken. */
    void reported(Board board, KnownDevice known) {
        String id = known.device().id();
        Optional<KnownDevice> before = board.device(id);
        board.update(known);
        List<Stamp.Change> changes = before.map(earlier -> known.stamp().changesSince(earlier.stamp()))
                .orElse(List.of());
        board.predictor().setUpChanged(id, changes);
        changes.forEach(change -> alerts.note(
                new Finding(
                        id,
                        Finding.Kind.SET_UP,
                        change.setting(),
                        "The " + change.setting() + " changed from " + change.from() + " to " + change.to()),
                Dispatcher.now()));
        Calibration calibration = known.calibration();
        if (calibration != null
                && !calibration.equals(before.map(KnownDevice::calibration).orElse(null))) {
            store(board, new Measurement.Calibrated(id, calibration));
        }
        if (known.needsCalibration() && known.problem() == null) {
            calibrate(board, known);
        }
    }

    /** Returns whether the device is one that can be calibrated now, or as soon as its job has ended. */
    public boolean calibrate(Board board, KnownDevice known) {
        boolean able = known.device().hardware().runsKernels() && known.device().state() == DeviceState.READY;
        if (able) {
            board.calibrate(known);
            watches.changed(new Watches.OfNode(known.nodeId()));
        }
        return able;
    }

    void done(Board board, String nodeId, long errand, Errand.Result result) {
        board.errands().all().stream()
                .filter(due -> due.nodeId().equals(nodeId) && due.errand().id() == errand)
                .forEach(due -> {
                    if (result.sample() != null) {
                        store(board, new Measurement.Probe(due.errand().deviceId(), result.sample(), result.stamp()));
                    }
                    board.finish(due);
                    watches.changed(new Watches.OfNode(nodeId));
                });
    }

    private void store(Board board, Measurement measurement) {
        measurements.record(measurement);
        board.learn(measurement);
        board.predictor().takeFindings().forEach(finding -> alerts.note(finding, Dispatcher.now()));
    }
}
