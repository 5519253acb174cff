package dev.ridge.server.dashboard;

import static java.util.Objects.requireNonNull;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.persistence.EntityManager;
import jakarta.transaction.Transactional;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.hibernate.Session;
import org.jspecify.annotations.Nullable;

/** The screens' own read queries, in SQL. */
@ApplicationScoped
@Transactional
public class Queries {
    private final EntityManager entities;

    /** Makes a value of a result's current row. */
    public interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    Queries(EntityManager entities) {
        this.entities = entities;
    }

    /** Each {@code ?} takes an argument: text, a number, an instant or an array. */
    public <T> List<T> list(String sql, RowReader<T> reader, Object... arguments) {
        return entities.unwrap(Session.class).doReturningWork(connection -> {
            try (PreparedStatement statement = connection.prepareStatement(sql)) {
                for (int i = 0; i < arguments.length; i++) {
                    statement.setObject(
                            i + 1, arguments[i] instanceof Instant time ? time.atOffset(ZoneOffset.UTC) : arguments[i]);
                }
                try (ResultSet rows = statement.executeQuery()) {
                    List<T> values = new ArrayList<>();
                    while (rows.next()) {
                        values.add(reader.read(rows));
                    }
                    return values;
                }
            }
        });
    }

    public static @Nullable Instant optionalTime(ResultSet row, String column) throws SQLException {
        java.sql.Timestamp time = row.getTimestamp(column);
        return time == null ? null : time.toInstant();
    }

    public static Instant time(ResultSet row, String column) throws SQLException {
        return requireNonNull(optionalTime(row, column));
    }

    /** The pattern for {@code like} that finds this text anywhere. */
    public static String containing(String text) {
        return "%" + literal(text) + "%";
    }

    /** The pattern for {@code like} that is just this text. */
    public static String literal(String text) {
        return text.replaceAll("[\\\\%_]", "\\\\$0");
    }
}
