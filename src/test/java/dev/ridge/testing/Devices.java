package dev.ridge.testing;

import dev.ridge.fleet.Device;
import dev.ridge.fleet.DeviceState;
import dev.ridge.fleet.Hardware;
import dev.ridge.fleet.Host;

/** Devices for tests of the core. */
public final class Devices {
    private Devices() {}

    /** A discovered GPU with the catalog's figures. */
    public static Device gpu(String id, String model) {
        return of(id, Hardware.Kind.GPU, model, null, Hardware.Setup.NONE);
    }

    public static Device cpu(String id) {
        return of(id, Hardware.Kind.CPU, "Some Xeon", 65_536L, Hardware.Setup.NONE);
    }

    public static Device of(String id, Hardware.Kind kind, String model, Long memoryMib, Hardware.Setup setup) {
        Hardware hardware = new Hardware(
                id, kind, model, null, Hardware.Chip.UNKNOWN, new Hardware.Memory(memoryMib, null, null, null), setup);
        return Device.of(hardware, Host.named("node"), DeviceState.READY, null);
    }
}
