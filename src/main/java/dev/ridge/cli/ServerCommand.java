package dev.ridge.cli;

import dev.ridge.fleet.DeclaredDevices;
import dev.ridge.formats.BadInput;
import dev.ridge.host.DataDirectory;
import dev.ridge.host.Log;
import dev.ridge.server.Server;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code ridge server}. */
@CommandLine.Command(
        description = "Run the service, with its own PostgreSQL and an agent for this machine.",
        footer = "%nSet RIDGE_DB_URL to use another PostgreSQL.")
final class ServerCommand implements Runnable {
    @Mixin
    ServerOptions options;

    @Option(names = "--no-agent", description = "Run no jobs on this machine.")
    boolean noAgent;

    @Option(names = "--devices", paramLabel = "FILE", description = AgentCommand.DEVICES_HELP)
    @Nullable
    Path devices;

    @Override
    public void run() {
        if (devices != null && noAgent) {
            throw new BadInput("--devices declares the local agent's devices, so it cannot go with --no-agent.");
        }
        if (devices != null) {
            // A fault in the file is reported now, and not by the agent once all else is up.
            DeclaredDevices.read(devices, "local");
        }
        Server.Settings settings = options.settings();
        try (LocalService service = new LocalService(settings)) {
            String url = service.startServer();
            Log.info("Ridge serves " + url + ", and its token is in "
                    + settings.data().resolve(DataDirectory.ADMIN_TOKEN));
            if (!noAgent) {
                service.startAgent(
                        url,
                        devices == null
                                ? List.of()
                                : List.of("--devices", devices.toAbsolutePath().toString()));
            }
            throw service.serve();
        }
    }
}
