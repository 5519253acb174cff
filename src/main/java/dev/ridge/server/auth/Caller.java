package dev.ridge.server.auth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.ridge.server.web.Params;
import jakarta.enterprise.context.RequestScoped;
import java.io.InputStream;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The holder of this request's token or session. */
@RequestScoped
public class Caller {
    private @Nullable Grant grant;
    private @Nullable Bearer bearer;
    private byte @Nullable [] body;

    void identify(Grant found, @Nullable Bearer shown) {
        grant = found;
        bearer = shown;
    }

    /** Empty for a browser, which shows its session instead. */
    Optional<Bearer> bearer() {
        return Optional.ofNullable(bearer);
    }

    public Grant grant() {
        return requireNonNull(grant);
    }

    /** Reads the request's JSON, and keeps it for the audit log. */
    public byte[] json(InputStream stream) {
        body = Params.bytes(stream);
        return body;
    }

    @Nullable
    String body() {
        return body == null ? null : new String(body, UTF_8);
    }
}
