package dev.ridge.testing;

import dev.ridge.host.DataDirectory;
import dev.ridge.host.Threads;
import dev.ridge.server.database.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Two servers, their PostgreSQL and three agents, and the things that can happen to them. Each fault is over when {@link #suffer} returns. */
public final class Site implements AutoCloseable {
    public static final int AGENTS = 3;

    private static final Duration LONGER_THAN_ANY_PATIENCE = Duration.ofSeconds(7);

    public final List<Cluster> hosts = new ArrayList<>();
    private final Path directory;
    private final DataDirectory data;
    private final Wire toDatabase;
    private final Program[] servers = new Program[2];
    private final Program[] agents = new Program[AGENTS];
    private EmbeddedPostgres postgres;

    public enum Mishap {
        SERVER_DIES,
        AGENT_DIES,
        DATABASE_DIES,
        SERVER_HANGS,
        AGENT_HANGS,
        DATABASE_IS_CUT_OFF
    }

    public Site(Path directory) throws IOException {
        this.directory = directory;
        data = DataDirectory.claim(directory.resolve("database"), "server");
        postgres = EmbeddedPostgres.start(data, death -> {});
        toDatabase = new Wire(postmaster(3));
        for (int i = 0; i < servers.length; i++) {
            hosts.add(new Cluster(Files.createDirectory(directory.resolve("host" + i)))
                    .with("RIDGE_SERVER_NODE_SILENCE", "5s")
                    .with(
                            "RIDGE_DB_URL",
                            "postgresql://ridge:" + postgres.database().password() + "@127.0.0.1:" + toDatabase.port()
                                    + "/postgres"));
            serve(i);
        }
        IntStream.range(0, AGENTS).forEach(this::join);
    }

    /** {@code victim} picks the server or the agent. */
    public void suffer(Mishap mishap, int victim) throws IOException {
        int server = victim % servers.length;
        int agent = victim % AGENTS;
        switch (mishap) {
            case SERVER_DIES -> {
                servers[server].kill();
                serve(server);
            }
            case AGENT_DIES -> {
                agents[agent].kill();
                join(agent);
            }
            case SERVER_HANGS -> hang(servers[server]);
            case AGENT_HANGS -> hang(agents[agent]);
            case DATABASE_DIES -> {
                long pid = postmaster(0);
                ProcessHandle.of(pid).orElseThrow().destroyForcibly();
                Program.eventually(() -> !Program.running(pid));
                postgres.close();
                postgres = EmbeddedPostgres.start(data, death -> {});
                toDatabase.leadTo(postmaster(3));
            }
            case DATABASE_IS_CUT_OFF -> {
                toDatabase.leadTo(0);
                Threads.sleep(Duration.ofSeconds(1));
                toDatabase.leadTo(postmaster(3));
            }
        }
    }

    private void serve(int server) {
        servers[server] = hosts.get(server)
                .server("--no-agent", "--store", directory.resolve("store").toString());
    }

    private void join(int agent) {
        Cluster host = hosts.get(0);
        String name = "node" + agent;
        agents[agent] = host.start(
                        "agent",
                        "--server",
                        host.url() + "," + hosts.get(1).url(),
                        "--join-token-file",
                        "data/join.token",
                        "--data",
                        name,
                        "--name",
                        name,
                        "--devices",
                        host.devicesFile(name, "0,Tesla T4,15360", "1,Tesla T4,15360", "2,Tesla V100,16384"))
                .awaitErr(" has joined ");
    }

    private static void hang(Program program) {
        program.signal("STOP");
        Threads.sleep(LONGER_THAN_ANY_PATIENCE);
        program.signal("CONT");
    }

    private int postmaster(int line) throws IOException {
        return Integer.parseInt(Files.readAllLines(directory.resolve("database/postgres/data/postmaster.pid"))
                .get(line));
    }

    @Override
    public void close() throws IOException {
        hosts.forEach(Cluster::close);
        toDatabase.close();
        postgres.close();
        data.close();
    }
}
