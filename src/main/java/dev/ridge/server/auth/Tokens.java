package dev.ridge.server.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ridge.formats.Failure;
import dev.ridge.host.DataDirectory;
import dev.ridge.host.PrivateFiles;
import dev.ridge.server.ServerConfig;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.persistence.EntityManager;
import jakarta.transaction.Transactional;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The valid tokens. They are held in memory, so that a stranger's request costs the database nothing. */
@ApplicationScoped
class Tokens {
    private static final String ISSUED = "issued";
    private static final int TOKEN_BYTES = 32;

    private final EntityManager entities;
    private final Path data;
    private volatile Map<String, Grant> byHash = Map.of();

    Tokens(EntityManager entities, ServerConfig config) {
        this.entities = entities;
        this.data = config.data();
    }

    /** The token files are the truth, so a token is replaced by removing its file and starting the server again. */
    @Transactional
    void load(@Observes StartupEvent start) {
        adopt(DataDirectory.ADMIN_TOKEN, Grant.Scope.USER);
        adopt(DataDirectory.JOIN_TOKEN, Grant.Scope.AGENT);
        reload();
    }

    /** A new token in place of the one that a user was issued before. */
    synchronized String replace(String user) {
        String token = DataDirectory.randomHex(TOKEN_BYTES);
        revoke(user);
        QuarkusTransaction.requiringNew().run(() -> {
            entities.persist(new TokenEntity(sha256(token), ISSUED, new Grant(user, Grant.Scope.USER)));
            reload();
        });
        return token;
    }

    synchronized void revoke(String user) {
        QuarkusTransaction.requiringNew().run(() -> {
            entities.createQuery("delete from TokenEntity where owner = :owner and label = :label")
                    .setParameter("owner", user)
                    .setParameter("label", ISSUED)
                    .executeUpdate();
            reload();
        });
    }

    private void reload() {
        byHash = entities.createQuery("from TokenEntity", TokenEntity.class).getResultList().stream()
                .collect(Collectors.toUnmodifiableMap(TokenEntity::sha256, TokenEntity::grant));
    }

    Optional<Grant> find(String token) {
        return Optional.ofNullable(byHash.get(sha256(token)));
    }

    private void adopt(String file, Grant.Scope scope) {
        String hash = sha256(PrivateFiles.read(data.resolve(file)).orElseThrow().strip());
        entities.createQuery("delete from TokenEntity where owner = :owner and label = :label and sha256 <> :hash")
                .setParameter("owner", Grant.ADMIN)
                .setParameter("label", file)
                .setParameter("hash", hash)
                .executeUpdate();
        TokenEntity known = entities.find(TokenEntity.class, hash);
        if (known == null) {
            entities.persist(new TokenEntity(hash, file, new Grant(Grant.ADMIN, scope)));
        } else if (!known.label().equals(file)) {
            throw new Failure(
                    data.resolve(file) + " holds the same token as " + known.label() + ": remove it to get a new one.");
        }
    }

    /** A token is 256 random bits, so it needs neither salt nor a slow hash. */
    private static String sha256(String token) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(token.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
