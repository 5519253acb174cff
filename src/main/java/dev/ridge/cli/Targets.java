package dev.ridge.cli;

import dev.ridge.api.Deed;
import dev.ridge.api.DeviceInfo;
import dev.ridge.client.FleetClient;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Devices or nodes, for the subcommands that {@code ridge devices} and {@code ridge nodes} share. */
interface Targets {
    /** Their ids. One that is not known is refused before anything is done. */
    List<String> find(FleetClient server, List<String> typed);

    void act(FleetClient server, String id, Deed.Action action, @Nullable String reason);

    List<DeviceInfo> devices(FleetClient server, String id);

    List<String> ownLabels(FleetClient server, String id);

    void change(FleetClient server, String id, Patch patch);

    /** Without an id, that of the whole fleet. */
    Deed.DeedList history(FleetClient server, @Nullable String id, long limit);

    void print(FleetClient server, List<String> ids, ClientOptions output);
}
