package dev.ridge.server.devices;

import dev.ridge.api.DeviceName;
import dev.ridge.api.NodeReport;
import dev.ridge.fleet.Device;
import dev.ridge.fleet.DeviceState;
import dev.ridge.server.web.Rebuff;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.persistence.EntityManager;
import jakarta.transaction.Transactional;
import jakarta.ws.rs.core.Response;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The stored fleet. Each change returns the devices that it touched. Only the dispatcher's thread makes changes. */
@ApplicationScoped
@Transactional
public class Inventory {
    private final EntityManager entities;

    Inventory(EntityManager entities) {
        this.entities = entities;
    }

    public List<KnownDevice> all() {
        return known(
                entities.createQuery("from DeviceEntity d join fetch d.node where not d.retired", DeviceEntity.class)
                        .getResultList());
    }

    public DeviceName name(String deviceId) {
        return DeviceName.of(entities.find(DeviceEntity.class, deviceId).known().device());
    }

    /** At a server's start, what was last heard of a node may no longer hold. */
    public void awaitNodes() {
        entities.createQuery("update DeviceEntity set state = :connecting where state <> :offline")
                .setParameter("connecting", DeviceState.CONNECTING)
                .setParameter("offline", DeviceState.OFFLINE)
                .executeUpdate();
    }

    public List<KnownDevice> report(String nodeId, NodeReport report) {
        NodeEntity node = entities.merge(new NodeEntity(nodeId, report));
        Set<DeviceEntity> unreported = new HashSet<>(on(nodeId));
        Set<DeviceEntity> touched = new HashSet<>(unreported);
        for (NodeReport.DeviceReport reported : report.devices()) {
            DeviceEntity device =
                    entities.find(DeviceEntity.class, reported.hardware().id());
            if (device == null) {
                device = new DeviceEntity(node, reported.hardware());
                entities.persist(device);
            }
            refuseIfServed(device.known(), nodeId);
            device.reported(node, reported);
            unreported.remove(device);
            touched.add(device);
        }
        // An offline node of the same name is this machine with an earlier data directory. If not, it will report
        // again.
        unreported.addAll(entities.createQuery(
                        "from DeviceEntity where node.name = :name and state = OFFLINE and not retired",
                        DeviceEntity.class)
                .setParameter("name", report.name())
                .getResultList());
        unreported.forEach(DeviceEntity::unreported);
        touched.addAll(unreported);
        return known(touched);
    }

    public List<KnownDevice> offline(String nodeId) {
        List<DeviceEntity> devices = on(nodeId);
        devices.forEach(device -> device.enter(DeviceState.OFFLINE));
        return known(devices);
    }

    private static void refuseIfServed(KnownDevice known, String claimant) {
        Device device = known.device();
        if (!known.nodeId().equals(claimant)
                && (device.state() == DeviceState.READY || device.state() == DeviceState.CALIBRATING)) {
            throw new Rebuff(
                    Response.Status.CONFLICT,
                    "The agent of node " + device.node() + " already serves " + device.id()
                            + ": stop that agent, or hide the card from this one with CUDA_VISIBLE_DEVICES.");
        }
    }

    private List<DeviceEntity> on(String nodeId) {
        return entities.createQuery("from DeviceEntity where node.id = :node", DeviceEntity.class)
                .setParameter("node", nodeId)
                .getResultList();
    }

    private static List<KnownDevice> known(Collection<DeviceEntity> devices) {
        return devices.stream().map(DeviceEntity::known).toList();
    }
}
