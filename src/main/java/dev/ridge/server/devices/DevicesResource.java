package dev.ridge.server.devices;

import dev.ridge.api.DeviceInfo;
import dev.ridge.server.dispatch.Board;
import dev.ridge.server.dispatch.Dispatcher;
import dev.ridge.server.web.Rebuff;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;

/** The fleet, for users. */
@Path("/devices")
@Tag(name = "Devices")
public class DevicesResource {
    private final Dispatcher dispatcher;

    DevicesResource(Dispatcher dispatcher) {
        this.dispatcher = dispatcher;
    }

    @GET
    @Operation(summary = "List every device, by node")
    public DeviceInfo.DeviceList list() {
        return new DeviceInfo.DeviceList(dispatcher.ask(Board::deviceInfos));
    }

    @GET
    @Path("/{id}")
    @Operation(summary = "Show one device")
    public DeviceInfo get(@RestPath String id) {
        return list().items().stream()
                .filter(device -> device.id().equals(id))
                .findFirst()
                .orElseThrow(() -> new Rebuff(Response.Status.NOT_FOUND, "There is no device " + id + "."));
    }
}
