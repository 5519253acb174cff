package dev.ridge.api;

import dev.ridge.placement.Quota;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Somebody who submits jobs, with the fields of a {@link Quota}.
 *
 * @param token present only in the answer that made it
 */
public record User(
        String name,
        double share,
        @Nullable Long maxGpus,
        @Nullable Long maxQueued,
        @Nullable String token) {
    /** By name. */
    public record UserList(List<User> items) {}

    public Quota quota() {
        return new Quota(share, maxGpus, maxQueued);
    }

    public User with(String newToken) {
        return new User(name, share, maxGpus, maxQueued, newToken);
    }
}
