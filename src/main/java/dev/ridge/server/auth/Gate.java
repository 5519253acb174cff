package dev.ridge.server.auth;

import static java.util.Objects.requireNonNullElse;

import dev.ridge.server.web.Problems;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ResourceInfo;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jboss.resteasy.reactive.server.ServerRequestFilter;

/** Stands before every route, so that a new one cannot be left open by mistake. */
class Gate {
    private static final Pattern BEARER = Pattern.compile("(?i)Bearer +(\\S+) *");

    private final Tokens tokens;
    private final Caller caller;

    Gate(Tokens tokens, Caller caller) {
        this.tokens = tokens;
        this.caller = caller;
    }

    @ServerRequestFilter(preMatching = true)
    public Optional<Response> authenticate(ContainerRequestContext request) {
        // Java's oldest HTTP client, which the CLI uses, cannot send a PATCH.
        if (request.getMethod().equals("POST") && "PATCH".equals(request.getHeaderString("X-HTTP-Method-Override"))) {
            request.setMethod("PATCH");
        }
        Matcher bearer = BEARER.matcher(requireNonNullElse(request.getHeaderString(HttpHeaders.AUTHORIZATION), ""));
        if (!bearer.matches()) {
            return challenge(
                    "Authorization: send the header `Authorization: Bearer TOKEN`; the server's admin.token holds one.");
        }
        Optional<Grant> grant = tokens.find(bearer.group(1));
        grant.ifPresent(caller::identify);
        return grant.isPresent() ? Optional.empty() : challenge("Authorization: this server does not know the token.");
    }

    @ServerRequestFilter
    public Optional<Response> authorize(ResourceInfo route) {
        boolean forAgents = route.getResourceClass().isAnnotationPresent(ForAgents.class);
        if (forAgents == (caller.grant().scope() == Grant.Scope.AGENT)) {
            return route.getResourceMethod().isAnnotationPresent(ForAdmin.class)
                            && !caller.grant().admin()
                    ? Optional.of(Problems.of(403, "Authorization: only the admin may do this."))
                    : Optional.empty();
        }
        return Optional.of(Problems.of(
                403,
                forAgents
                        ? "Authorization: an agent needs the server's join.token, and this is a user's token."
                        : "Authorization: this is the join token, which only agents may use."));
    }

    private static Optional<Response> challenge(String detail) {
        return Optional.of(Response.fromResponse(Problems.of(401, detail))
                .header(HttpHeaders.WWW_AUTHENTICATE, "Bearer")
                .build());
    }
}
