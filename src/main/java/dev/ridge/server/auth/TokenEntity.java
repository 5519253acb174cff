package dev.ridge.server.auth;

import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

/** A token, of which only the hash is kept. */
@Entity
@Table(name = "tokens")
class TokenEntity {
    @Id
    private String sha256;

    private String owner;
    private String label;

    @Enumerated(EnumType.STRING)
    private Grant.Scope scope;

    protected TokenEntity() {}

    TokenEntity(String sha256, String label, Grant grant) {
        this.sha256 = sha256;
        this.label = label;
        this.owner = grant.owner();
        this.scope = grant.scope();
    }

    String sha256() {
        return sha256;
    }

    String label() {
        return label;
    }

    Grant grant() {
        return new Grant(owner, scope);
    }
}
