package dev.ridge.server;

import dev.ridge.formats.Failure;
import dev.ridge.host.DataDirectory;
import dev.ridge.host.Log;
import dev.ridge.host.Ports;
import dev.ridge.host.PrivateFiles;
import dev.ridge.server.database.Database;
import dev.ridge.server.database.EmbeddedPostgres;
import dev.ridge.server.database.Leadership;
import io.quarkus.runtime.Application;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A running service: its data directory, its database and Quarkus, which are stopped in the reverse order. */
public final class Server implements AutoCloseable {
    private final Deque<AutoCloseable> started = new ArrayDeque<>();
    private final CompletableFuture<String> breakdown = new CompletableFuture<>();

    /**
     * How to run.
     *
     * @param port 0 for any free one
     * @param database null for a PostgreSQL of the server's own
     */
    public record Settings(
            Path data, InetAddress host, int port, @Nullable Database database) {}

    /** Returns the server's address once it answers there. */
    public synchronized String start(Settings settings) {
        // Before anything logs, or Java settles on its own log manager.
        System.setProperty("java.util.logging.manager", "org.jboss.logmanager.LogManager");
        DataDirectory data = keep(DataDirectory.claim(settings.data(), "server"));
        int port = Ports.free(settings.host(), settings.port());
        data.secret(DataDirectory.ADMIN_TOKEN);
        data.secret(DataDirectory.JOIN_TOKEN);
        Database database = settings.database() != null
                ? settings.database()
                : keep(EmbeddedPostgres.start(data, breakdown::complete)).database();
        keep(Leadership.take(database, breakdown::complete));

        configure("ridge.server.data", data.resolve("").toString());
        configure("quarkus.http.host", settings.host().getHostAddress());
        configure("quarkus.http.port", Integer.toString(port));
        configure("quarkus.datasource.jdbc.url", database.jdbcUrl());
        configure("quarkus.datasource.username", database.user());
        configure("quarkus.datasource.password", database.password());
        startQuarkus();

        String url = "http://" + dialable(settings.host()) + ":" + port;
        PrivateFiles.write(data.resolve(DataDirectory.SERVER_URL), url + "\n");
        return url;
    }

    /** Completes, with the cause in a sentence, if the server cannot go on. */
    public CompletableFuture<String> breakdown() {
        return breakdown;
    }

    /** {@code Quarkus.run} would take over the process and its shutdown, which must end with the database. */
    private void startQuarkus() {
        try {
            Application quarkus = Class.forName(Application.APP_CLASS_NAME)
                    .asSubclass(Application.class)
                    .getDeclaredConstructor()
                    .newInstance();
            quarkus.start(new String[0]);
            keep(quarkus);
        } catch (ReflectiveOperationException | RuntimeException e) {
            throw new Failure("The server did not start: " + Failure.describeRoot(e), e);
        }
    }

    private static void configure(String name, @Nullable String value) {
        if (value != null) {
            // Quarkus would expand ${...} in a password or a path.
            System.setProperty(name, value.replace("${", "\\${"));
        }
    }

    private static String dialable(InetAddress host) {
        String address = host.isAnyLocalAddress() ? "127.0.0.1" : host.getHostAddress();
        return address.contains(":") ? "[" + address + "]" : address;
    }

    private <T extends AutoCloseable> T keep(T part) {
        started.push(part);
        return part;
    }

    @Override
    public synchronized void close() {
        while (!started.isEmpty()) {
            try {
                started.pop().close();
            } catch (Exception e) {
                Log.warn("While stopping: " + Failure.describe(e));
            }
        }
    }
}
