package dev.ridge.api;

import dev.ridge.model.Finding;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something that an admin should know about a device.
 *
 * @param subject a type of workload, "command", or a setting
 * @param clearedAt when it passed, or when an admin dismissed it
 */
public record Alert(
        long id,
        DeviceName device,
        Finding.Kind kind,
        String subject,
        String message,
        Instant raisedAt,
        @Nullable Instant clearedAt) {
    /** Newest first. */
    public record AlertList(List<Alert> items) {}
}
