package dev.ridge.server.auth;

/** Whose a token is, and which routes it opens. */
public record Grant(String owner, Scope scope) {
    /** A join token lies on every node, so it cannot submit or read jobs; and a user cannot pose as a node. */
    public enum Scope {
        USER,
        AGENT
    }
}
