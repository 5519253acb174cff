package dev.ridge.cli;

import dev.ridge.api.SignInLink;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;

/** {@code ridge dashboard}. */
@CommandLine.Command(description = "Print a link that signs you in to the dashboard, once.")
final class DashboardCommand implements Runnable {
    @Mixin
    ClientOptions client;

    @Override
    public void run() {
        client.print(client.connect().signInLink(), SignInLink::url);
    }
}
