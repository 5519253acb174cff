package dev.ridge.server.auth;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A browser's session, or a link that starts one. */
@Entity
@Table(name = "sessions")
class SessionEntity {
    @Id
    String sha256;

    String owner;

    @Nullable
    String tokenSha256;

    boolean link;
    Instant expiresAt;

    protected SessionEntity() {}

    SessionEntity(String sha256, String owner, @Nullable String tokenSha256, boolean link, Instant expiresAt) {
        this.sha256 = sha256;
        this.owner = owner;
        this.tokenSha256 = tokenSha256;
        this.link = link;
        this.expiresAt = expiresAt;
    }
}
