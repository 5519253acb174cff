package dev.ridge.cli;

import picocli.CommandLine;
import picocli.CommandLine.Mixin;

/** {@code ridge devices}. */
@CommandLine.Command(description = "List the devices.")
final class DevicesCommand implements Runnable {
    @Mixin
    ClientOptions client;

    @Override
    public void run() {
        client.print(
                client.connect().devices(),
                fleet -> fleet.items().isEmpty() ? "No device is known yet." : DeviceText.table(fleet.items()));
    }
}
