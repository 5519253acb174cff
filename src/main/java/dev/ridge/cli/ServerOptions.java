package dev.ridge.cli;

import dev.ridge.host.DataDirectory;
import dev.ridge.server.Server;
import dev.ridge.server.database.Database;
import dev.ridge.workload.InvalidField;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** Where a server keeps its data and listens. */
final class ServerOptions {
    private static final int MAX_PORT = 65_535;

    @Option(names = "--data", paramLabel = "DIR", description = "The data directory. Default: ~/.local/share/ridge.")
    Path data = DataDirectory.defaultPath();

    @Option(names = "--port", paramLabel = "N", description = "Default: 7433. 0 takes any free port.")
    int port = 7433;

    @Option(names = "--host", paramLabel = "H", description = "The address to listen on. Default: 127.0.0.1.")
    String host = "127.0.0.1";

    Server.Settings settings() {
        if (port < 0 || port > MAX_PORT) {
            throw new InvalidField("--port", "must be from 0 to " + MAX_PORT + ", not " + port);
        }
        try {
            return new Server.Settings(
                    data.toAbsolutePath().normalize(),
                    InetAddress.getByName(host),
                    port,
                    Database.fromEnvironment().orElse(null));
        } catch (UnknownHostException e) {
            throw new InvalidField("--host", "'" + host + "' is not a known name or address");
        }
    }
}
