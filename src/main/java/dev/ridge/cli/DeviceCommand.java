package dev.ridge.cli;

import dev.ridge.api.DeviceInfo;
import dev.ridge.formats.BadInput;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code ridge device}. */
@CommandLine.Command(description = "Show all that is known of a device.")
final class DeviceCommand implements Runnable {
    @Parameters(paramLabel = "ID", description = "The device's id, or any part of it that no other has.")
    String id = "";

    @Mixin
    ClientOptions client;

    @Override
    public void run() {
        client.print(find(client.connect().devices().items(), id), DeviceText::details);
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
