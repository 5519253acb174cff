package dev.ridge.server.auth;

import org.jspecify.annotations.Nullable;

/**
 * Somebody who has shown a valid token.
 *
 * @param tokenSha256 null for a token of the OpenID provider's, which Ridge does not keep
 */
record Bearer(Grant grant, @Nullable String tokenSha256) {}
