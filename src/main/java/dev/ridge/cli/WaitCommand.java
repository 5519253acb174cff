package dev.ridge.cli;

import dev.ridge.api.Job;
import dev.ridge.client.UserClient;
import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code ridge wait}. */
@CommandLine.Command(description = "Wait for a job to end. The exit status is 0 only if it succeeded.")
final class WaitCommand implements Callable<Integer> {
    @Parameters(paramLabel = "ID", description = "The job's id.")
    long id;

    @Mixin
    ClientOptions client;

    @Override
    public Integer call() {
        UserClient server = client.connect();
        Job ended = new Follower(server).await(server.job(id, Duration.ZERO));
        client.print(ended, JobDetails::of);
        return Follower.exitStatus(ended);
    }
}
