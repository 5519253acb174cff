package dev.ridge.server.auth;

/** Whose a token is, and which routes it opens. */
public record Grant(String owner, Scope scope) {
    static final String ADMIN = "admin";

    /** A join token lies on every node, so it cannot submit or read jobs; and a user cannot pose as a node. */
    public enum Scope {
        USER,
        AGENT
    }

    public boolean admin() {
        return owner.equals(ADMIN);
    }

    public boolean mayChange(String jobsOwner) {
        return admin() || owner.equals(jobsOwner);
    }
}
