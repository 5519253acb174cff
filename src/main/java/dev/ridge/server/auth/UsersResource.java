package dev.ridge.server.auth;

import dev.ridge.api.JsonInput;
import dev.ridge.api.User;
import dev.ridge.placement.Quota;
import dev.ridge.server.dispatch.Dispatcher;
import dev.ridge.server.web.Params;
import io.smallrye.common.annotation.Blocking;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PATCH;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.MediaType;
import java.io.InputStream;
import java.util.function.Supplier;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestResponse;

/** Users, their tokens, shares and quotas. */
@Path("/users")
@Blocking
@Consumes(MediaType.WILDCARD)
@Tag(name = "Users")
public class UsersResource {
    private final Users users;
    private final Tokens tokens;
    private final Dispatcher dispatcher;

    UsersResource(Users users, Tokens tokens, Dispatcher dispatcher) {
        this.users = users;
        this.tokens = tokens;
        this.dispatcher = dispatcher;
    }

    @GET
    @Operation(summary = "List the users")
    public User.UserList list() {
        return new User.UserList(users.all());
    }

    @POST
    @ForAdmin
    @Operation(
            summary = "Add a user",
            description =
                    "Takes `name`, and optionally `share`, `maxGpus` and `maxQueued`. Only this answer holds the token.")
    public RestResponse<User> add(InputStream body) {
        User wanted = JsonInput.patched(new User("", 1, null, null, null), Params.bytes(body), User.class);
        Quota quota = wanted.quota();
        User user = store(() -> users.add(wanted.name(), quota));
        return RestResponse.status(RestResponse.Status.CREATED, user.with(tokens.replace(user.name())));
    }

    @PATCH
    @ForAdmin
    @Path("/{name}")
    @Operation(summary = "Change a user's share or quotas", description = "Null lifts a quota.")
    public User change(@RestPath String name, InputStream body) {
        Quota quota = JsonInput.patched(users.get(name).quota(), Params.bytes(body), Quota.class);
        return store(() -> users.entitle(name, quota));
    }

    @POST
    @ForAdmin
    @Path("/{name}/token")
    @Operation(summary = "Give a user a new token in place of the old one")
    public User token(@RestPath String name) {
        return users.get(name).with(tokens.replace(name));
    }

    @DELETE
    @ForAdmin
    @Path("/{name}")
    @Operation(summary = "Remove a user", description = "The token stops working. The user's jobs go on.")
    public void remove(@RestPath String name) {
        users.remove(name);
        tokens.revoke(name);
    }

    private User store(Supplier<User> change) {
        return dispatcher.changeAndGet(board -> {
            User user = change.get();
            board.entitle(user);
            return user;
        });
    }
}
