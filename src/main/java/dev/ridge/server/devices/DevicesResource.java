package dev.ridge.server.devices;

import dev.ridge.api.DeviceInfo;
import dev.ridge.fleet.DeviceState;
import dev.ridge.formats.Words;
import dev.ridge.server.auth.ForAdmin;
import dev.ridge.server.dispatch.Board;
import dev.ridge.server.dispatch.Dispatcher;
import dev.ridge.server.dispatch.Learning;
import dev.ridge.server.web.Rebuff;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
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

    private final Learning learning;

    DevicesResource(Dispatcher dispatcher, Learning learning) {
        this.learning = learning;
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

    @POST
    @ForAdmin
    @Path("/{id}/calibrate")
    @Operation(summary = "Measure a device again, as soon as its job has ended")
    public DeviceInfo calibrate(@RestPath String id) {
        DeviceInfo device = get(id);
        if (!dispatcher.changeAndGet(board -> board.device(id)
                .filter(known -> learning.calibrate(board, known))
                .isPresent())) {
            throw new Rebuff(
                    Response.Status.CONFLICT,
                    "Device " + id
                            + (device.state() == DeviceState.READY
                                    ? " runs command jobs only, so it cannot be calibrated."
                                    : " is " + Words.of(device.state()) + "."));
        }
        return get(id);
    }
}
