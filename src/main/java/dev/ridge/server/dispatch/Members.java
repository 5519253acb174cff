package dev.ridge.server.dispatch;

import dev.ridge.api.User;
import dev.ridge.placement.Quota;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Each user's quota and Unix account. */
public final class Members {
    private final Map<String, Quota> quotas = new HashMap<>();
    private final Map<String, String> accounts = new HashMap<>();

    public Quota quota(String user) {
        return quotas.getOrDefault(user, Quota.USUAL);
    }

    public @Nullable String account(String user) {
        return accounts.get(user);
    }

    void put(User user) {
        quotas.put(user.name(), user.quota());
        map(user.name(), user.account());
    }

    void map(String user, @Nullable String account) {
        accounts.compute(user, (name, earlier) -> account);
    }
}
