package dev.ridge.client;

import dev.ridge.api.NodeReport;
import dev.ridge.api.Orders;
import dev.ridge.api.Outcome;
import dev.ridge.client.Http.Request;
import java.nio.ByteBuffer;
import java.util.Map;

/** The routes for one node's agent. Every call may be repeated. */
public final class AgentClient {
    private final Http http;
    private final String node;

    public AgentClient(Http http, String nodeId) {
        this.http = http;
        this.node = "/agents/" + nodeId;
    }

    public NodeReport.Receipt report(NodeReport report) {
        return http.send(Request.json("PUT", node, report), NodeReport.Receipt.class);
    }

    public Orders orders(Orders.Holding holding) {
        return http.send(Request.json("POST", node + "/orders", holding), Orders.class);
    }

    public void leave() {
        http.send(Request.json("POST", node + "/leave", Map.of()));
    }

    /** Returns the length of the log that the server now has. */
    public long appendLog(long attempt, long offset, ByteBuffer piece) {
        String path = node + "/attempts/" + attempt + "/log?offset=" + offset;
        return http.send(
                        new Request("PUT", path, Map.of("Content-Type", "application/octet-stream"), piece),
                        Orders.LogPosition.class)
                .bytes();
    }

    public void progress(long attempt, double fraction) {
        http.send(Request.json("PUT", node + "/attempts/" + attempt + "/progress", new Orders.Progress(fraction)));
    }

    public void end(long attempt, Outcome outcome) {
        http.send(Request.json("PUT", node + "/attempts/" + attempt + "/outcome", outcome));
    }
}
