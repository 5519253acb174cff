package dev.ridge.cli;

import dev.ridge.client.FleetClient;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What every change to the inventory takes. */
final class AdminOptions {
    @Option(
            names = "--reason",
            order = 90,
            paramLabel = "TEXT",
            description = "Why; it is kept in the history, with your name.")
    @Nullable
    String reason;

    @Mixin
    ClientOptions client;

    FleetClient connect() {
        return client.connect().fleet();
    }

    Patch patch() {
        return new Patch().set("reason", reason);
    }
}
