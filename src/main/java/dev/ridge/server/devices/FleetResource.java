package dev.ridge.server.devices;

import dev.ridge.api.Checkup;
import dev.ridge.api.Deed;
import dev.ridge.server.web.Params;
import io.smallrye.common.annotation.Blocking;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** The fleet as a whole: its history, and what is wrong with it. */
@Path("/")
@Blocking
@Tag(name = "Devices")
public class FleetResource {
    private static final int DEFAULT_PAGE = 100;
    private static final int MAX_PAGE = 1000;

    private final Actions actions;
    private final History history;
    private final Rounds rounds;

    FleetResource(Actions actions, History history, Rounds rounds) {
        this.actions = actions;
        this.history = history;
        this.rounds = rounds;
    }

    @GET
    @Path("history")
    @Operation(
            summary = "List what was done to the fleet and what befell it, newest first",
            description = "Of one `device` or `node`, or of all.")
    public Deed.DeedList history(
            @RestQuery @Nullable String device,
            @RestQuery @Nullable String node,
            @RestQuery @Nullable String limit,
            @RestQuery @Nullable String cursor) {
        String name = device != null
                ? actions.fleet().device(device).device().node()
                : node != null ? actions.fleet().node(node).get(0).device().node() : null;
        return history.page(
                name,
                device,
                (int) Params.whole("limit", limit, DEFAULT_PAGE, 1, MAX_PAGE),
                Params.whole("cursor", cursor, Long.MAX_VALUE, 0, Long.MAX_VALUE));
    }

    @GET
    @Path("doctor")
    @Operation(summary = "Say what costs throughput, by how much, and what to do about it")
    public Checkup doctor() {
        return rounds.make(actions.fleet());
    }
}
