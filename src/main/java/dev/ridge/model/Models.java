package dev.ridge.model;

import dev.ridge.fleet.Catalog;
import dev.ridge.fleet.Device;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Each model's figures: as the first of its devices to be calibrated measured them, or else as they are rated. */
final class Models {
    private final Map<String, Device> devices = new HashMap<>();
    private final Map<String, Strength> strengths = new HashMap<>();
    private final Map<String, Calibration> references = new HashMap<>();
    private final Set<String> inFleet = new HashSet<>();
    private final Map<String, String> names = new HashMap<>();
    private final Catalog catalog;

    Models(Catalog catalog) {
        this.catalog = catalog;
    }

    String name(String model) {
        return names.computeIfAbsent(model, catalog::canonical);
    }

    /** Returns whether its model's figures are new. */
    boolean add(Device device) {
        devices.put(device.id(), device);
        String model = name(device.model());
        boolean first = inFleet.add(model);
        if (first) {
            strengths.put(model, Strength.of(device));
        }
        return first;
    }

    void remove(String deviceId) {
        devices.remove(deviceId);
    }

    Optional<Device> device(String id) {
        return Optional.ofNullable(devices.get(id));
    }

    /** The calibration that others of this device's model are compared with, which is this one if it is the first. */
    Calibration reference(Device device, Calibration calibration) {
        return references.computeIfAbsent(name(device.model()), model -> {
            strengths.put(
                    model,
                    Strength.of(new Device(
                            device.hardware(), device.host(), device.state(), calibration.peaks(), device.card())));
            return calibration;
        });
    }

    /** A model that is neither in the fleet nor in the catalog is known only by how strong it once was. */
    void remember(String model, double overall) {
        if (!strengths.containsKey(model) && catalog.find(model, null).isEmpty()) {
            strengths.put(model, Strength.SOME_GPU.times(overall));
        }
    }

    Strength strength(String model) {
        return strengths.computeIfAbsent(model, key -> Strength.of(Device.onPaper(model, catalog)));
    }
}
