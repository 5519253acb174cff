package dev.ridge.server.jobs;

import dev.ridge.api.Orders;
import dev.ridge.placement.Task;
import java.time.Instant;

/** An attempt that has not ended. It is {@code stopping} once its job has been cancelled, or another part has failed. */
public record LiveAttempt(
        Orders.Assignment assignment,
        Task task,
        String nodeId,
        Instant startedAt,
        double predictedSeconds,
        boolean stopping) {
    public long id() {
        return assignment.attempt();
    }

    public long job() {
        return assignment.job();
    }

    public String deviceId() {
        return assignment.deviceId();
    }
}
