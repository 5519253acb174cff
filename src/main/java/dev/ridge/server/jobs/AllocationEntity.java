package dev.ridge.server.jobs;

import dev.ridge.api.DeviceName;
import dev.ridge.fleet.Device;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.Table;

/** An attempt's hold on a device. The schema allows one exclusive hold on a device at a time. */
@Entity
@Table(name = "allocations")
class AllocationEntity {
    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    long id;

    @ManyToOne(fetch = FetchType.LAZY)
    AttemptEntity attempt;

    String deviceId;
    String model;
    String nodeName;
    boolean exclusive = true;
    boolean released;

    protected AllocationEntity() {}

    AllocationEntity(AttemptEntity attempt, Device device) {
        this.attempt = attempt;
        deviceId = device.id();
        model = device.model();
        nodeName = device.node();
    }

    void release() {
        released = true;
    }

    DeviceName name() {
        return new DeviceName(deviceId, model, nodeName);
    }
}
