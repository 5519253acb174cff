package dev.ridge.server.jobs;

import static java.util.Objects.requireNonNullElse;

import dev.ridge.api.DeviceName;
import dev.ridge.fleet.Device;
import dev.ridge.placement.Demand;
import dev.ridge.server.database.DrawnId;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.Table;
import org.jspecify.annotations.Nullable;

/** An attempt's hold on a device. The schema allows one exclusive hold on a device at a time. */
@Entity
@Table(name = "allocations")
class AllocationEntity {
    @Id
    @DrawnId("allocations")
    long id;

    @ManyToOne(fetch = FetchType.LAZY)
    AttemptEntity attempt;

    String deviceId;
    String model;
    String nodeName;
    boolean exclusive;

    /** Of the device: less than all for a command that shares a CPU. */
    double share;

    @Nullable
    Double watts;

    boolean released;

    protected AllocationEntity() {}

    AllocationEntity(AttemptEntity attempt, Device device, Demand demand) {
        exclusive = !demand.shares(device);
        share = exclusive
                ? 1
                : Math.min(
                        1,
                        demand.requires().cores()
                                / (double) requireNonNullElse(device.host().cpus(), 1L));
        watts = device.watts();
        this.attempt = attempt;
        deviceId = device.id();
        model = device.model();
        nodeName = device.node();
    }

    /** What the card's counter has measured replaces its rating. */
    void release(@Nullable Double measuredWatts) {
        watts = measuredWatts != null ? measuredWatts : watts;
        released = true;
    }

    DeviceName name() {
        return new DeviceName(deviceId, model, nodeName);
    }
}
