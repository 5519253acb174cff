package dev.ridge.cli;

import dev.ridge.api.DeviceInfo;
import dev.ridge.client.UserClient;
import dev.ridge.formats.BadInput;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ridge device}. */
@CommandLine.Command(description = "Show all that is known of a device.")
final class DeviceCommand implements Runnable {
    @Parameters(paramLabel = "ID", description = "The device's id, or any part of it that no other has.")
    String id = "";

    @Option(names = "--calibrate", description = "Measure it again, as soon as its job has ended.")
    boolean calibrate;

    @Mixin
    ClientOptions client;

    @Override
    public void run() {
        UserClient server = client.connect();
        DeviceInfo device = find(server.devices().items(), id);
        client.print(calibrate ? server.calibrate(device.id()) : device, DeviceText::details);
    }

    static DeviceInfo find(List<DeviceInfo> fleet, String id) {
        List<DeviceInfo> named = fleet.stream()
                .filter(device -> device.id().equals(id)
                        || DeviceText.shortId(device.id()).equals(id))
                .toList();
        List<DeviceInfo> found = named.isEmpty()
                ? fleet.stream().filter(device -> device.id().contains(id)).toList()
                : named;
        if (found.size() != 1) {
            throw new BadInput(
                    found.isEmpty()
                            ? "There is no device '" + id + "': `ridge devices` lists them."
                            : "'" + id + "' could be any of "
                                    + found.stream().map(DeviceInfo::id).collect(Collectors.joining(", ")) + ".");
        }
        return found.get(0);
    }
}
