package dev.ridge.server.database;

import dev.ridge.formats.Failure;
import dev.ridge.host.Threads;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.function.Consumer;

/** An advisory lock that keeps a second server off the database, where it would place the same jobs again. */
public final class Leadership implements AutoCloseable {
    private static final long LOCK = 0x5249444745L;
    private static final int OLDEST_POSTGRES = 15;
    private static final int CHECK_SECONDS = 2;

    private final Database database;
    private Connection connection;
    private boolean closed;

    private Leadership(Database database, Connection connection) {
        this.database = database;
        this.connection = connection;
    }

    /** Takes the lock, and again after each broken connection. If another server is quicker, {@code onLoss} hears. */
    public static Leadership take(Database database, Consumer<String> onLoss) {
        try {
            Leadership leadership = new Leadership(database, lock(database));
            Threads.start("leadership", () -> leadership.keep(onLoss));
            return leadership;
        } catch (SQLException e) {
            throw new Failure(
                    "Cannot use the database at " + database + " (" + Failure.describeRoot(e)
                            + "): check RIDGE_DB_URL, or unset it to use Ridge's own.",
                    e);
        }
    }

    private static Connection lock(Database database) throws SQLException {
        Connection connection = database.connect();
        try (Statement statement = connection.createStatement()) {
            if (connection.getMetaData().getDatabaseMajorVersion() < OLDEST_POSTGRES) {
                throw new Failure("The database at " + database + " is too old: use PostgreSQL " + OLDEST_POSTGRES
                        + " or later.");
            }
            // A server that was just killed may take a moment to be seen as gone.
            statement.execute("set lock_timeout = '3s'");
            statement.execute("select pg_advisory_lock(" + LOCK + ")");
            return connection;
        } catch (SQLException | Failure e) {
            connection.close();
            if (e instanceof SQLException sql && "55P03".equals(sql.getSQLState())) {
                throw new Failure(
                        "Another Ridge server is using the database at " + database
                                + ": stop it, or use another database.",
                        e);
            }
            throw e;
        }
    }

    private void keep(Consumer<String> onLoss) {
        try {
            do {
                Threads.sleep(Duration.ofSeconds(CHECK_SECONDS));
            } while (renew());
        } catch (Failure e) {
            onLoss.accept(e.getMessage());
        }
    }

    private synchronized boolean renew() {
        try {
            if (!closed && !connection.isValid(CHECK_SECONDS)) {
                connection.close();
                connection = lock(database);
            }
            return !closed;
        } catch (SQLException e) {
            // The database is away, so nobody else can lead either.
            return true;
        }
    }

    @Override
    public synchronized void close() throws SQLException {
        closed = true;
        connection.close();
    }
}
