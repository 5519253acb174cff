package dev.ridge.agent;

import dev.ridge.api.Outcome;
import dev.ridge.client.AgentClient;
import dev.ridge.workload.BuiltIn;
import java.io.IOException;
import java.nio.file.Path;

/** What all of a node's slots work with. */
record Workshop(String nodeId, Path scratch, Keepers keepers, AgentClient server) {
    Supervisor supervisor(HeldAttempt attempt) {
        return new Supervisor(attempt, nodeId, keepers);
    }

    /** Follows what an earlier agent started to its end. */
    Outcome adopt(HeldAttempt attempt) throws IOException {
        return attempt.assignment().workload() instanceof BuiltIn workload
                ? new BuiltInRun(attempt, workload, server).adopt()
                : supervisor(attempt).adopt();
    }
}
