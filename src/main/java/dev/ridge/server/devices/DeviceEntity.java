package dev.ridge.server.devices;

import static java.util.Objects.requireNonNullElseGet;

import dev.ridge.api.NodeReport;
import dev.ridge.fleet.Device;
import dev.ridge.fleet.DeviceState;
import dev.ridge.fleet.Hardware;
import dev.ridge.fleet.Stamp;
import dev.ridge.model.Calibration;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.Table;
import java.util.Objects;
import org.hibernate.annotations.JdbcTypeCode;
import org.hibernate.type.SqlTypes;
import org.jspecify.annotations.Nullable;

/** A device, with all that was ever measured of it. A GPU keeps its row when it moves to another node. */
@Entity
@Table(name = "devices")
class DeviceEntity {
    @Id
    private String id;

    @ManyToOne
    private NodeEntity node;

    @Enumerated(EnumType.STRING)
    private DeviceState state;

    private boolean retired;

    @JdbcTypeCode(SqlTypes.JSON)
    private Hardware hardware;

    @JdbcTypeCode(SqlTypes.JSON)
    private @Nullable Calibration calibration;

    @JdbcTypeCode(SqlTypes.JSON)
    private @Nullable Stamp stamp;

    private @Nullable String problem;

    protected DeviceEntity() {}

    DeviceEntity(NodeEntity node, Hardware hardware) {
        this.id = hardware.id();
        this.node = node;
        this.hardware = hardware;
        this.state = DeviceState.OFFLINE;
    }

    void reported(NodeEntity by, NodeReport.DeviceReport report) {
        // A host that was given other cores, or a line that was edited, is not the device that was measured.
        if (!hardware.model().equals(report.hardware().model())
                || !Objects.equals(
                        hardware.chip().sms(), report.hardware().chip().sms())) {
            calibration = null;
        }
        node = by;
        hardware = report.hardware();
        state = report.ready() ? DeviceState.READY : DeviceState.CALIBRATING;
        retired = false;
        problem = report.problem();
        stamp = report.stamp();
        if (report.calibration() != null) {
            calibration = report.calibration();
        }
    }

    /** A GPU that vanishes is a fault to be seen. Any other device vanishes because the admin took it off the list. */
    void unreported() {
        state = DeviceState.OFFLINE;
        retired = hardware.declaredAs() != null || hardware.kind() == Hardware.Kind.CPU;
        problem = "Its node no longer sees it.";
    }

    void enter(DeviceState newState) {
        state = newState;
    }

    KnownDevice known() {
        Device device = Device.of(hardware, node.host(), state, calibration == null ? null : calibration.peaks());
        return new KnownDevice(
                device, retired, calibration, problem, requireNonNullElseGet(stamp, () -> Stamp.of(hardware)));
    }
}
