package dev.ridge.server.auth;

import static java.util.Objects.requireNonNull;

import jakarta.enterprise.context.RequestScoped;
import org.jspecify.annotations.Nullable;

/** The holder of this request's token. */
@RequestScoped
public class Caller {
    private @Nullable Grant grant;

    void identify(Grant found) {
        grant = found;
    }

    public Grant grant() {
        return requireNonNull(grant);
    }
}
