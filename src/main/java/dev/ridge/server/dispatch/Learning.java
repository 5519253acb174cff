package dev.ridge.server.dispatch;

import dev.ridge.api.Alert;
import dev.ridge.fleet.DeviceState;
import dev.ridge.fleet.Stamp;
import dev.ridge.formats.Words;
import dev.ridge.model.Calibration;
import dev.ridge.model.Finding;
import dev.ridge.model.Measurement;
import dev.ridge.model.Sample;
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
import java.util.Set;
import org.jspecify.annotations.Nullable;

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
            alerts.note(finding);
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

    /** A device has changed in the inventory. */
    void reported(Board board, KnownDevice known) {
        String id = known.device().id();
        Optional<KnownDevice> before = board.device(id);
        board.update(known);
        List<Stamp.Change> changes = before.map(earlier -> known.stamp().changesSince(earlier.stamp()))
                .orElse(List.of());
        board.predictor().setUpChanged(id, changes);
        changes.forEach(change -> alerts.ofDevice(
                id,
                Alert.Kind.SET_UP,
                change.setting(),
                "The " + change.setting() + " changed from " + change.from() + " to " + change.to()));
        Calibration calibration = known.calibration();
        if (calibration != null
                && !calibration.equals(before.map(KnownDevice::calibration).orElse(null))) {
            store(board, new Measurement.Calibrated(id, calibration));
        }
        if (known.needsCalibration()
                && known.problem() == null
                && known.device().state() == DeviceState.READY) {
            calibrate(board, known);
        }
    }

    /** Orders a calibration for now or for the end of the device's job, or says why there can be none. */
    public Optional<String> calibrate(Board board, KnownDevice known) {
        if (!known.device().hardware().runsKernels() && known.mayServe()) {
            return Optional.of("runs command jobs only, so it cannot be calibrated");
        }
        if (known.link() != DeviceState.READY
                || !Set.of(DeviceState.READY, DeviceState.CALIBRATING, DeviceState.DRAINING, DeviceState.DRAINED)
                        .contains(known.device().state())) {
            return Optional.of("is " + Words.of(known.device().state()));
        }
        if (!board.order(known, false)) {
            return Optional.of("is being tested; try again in a moment");
        }
        watches.changed(new Watches.OfNode(known.nodeId()));
        return Optional.empty();
    }

    void probed(Board board, String deviceId, Sample sample, @Nullable Stamp stamp) {
        store(board, new Measurement.Probe(deviceId, sample, stamp));
    }

    private void store(Board board, Measurement measurement) {
        measurements.record(measurement);
        board.learn(measurement);
        board.predictor().takeFindings().forEach(alerts::note);
    }
}
