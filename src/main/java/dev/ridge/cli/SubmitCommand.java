package dev.ridge.cli;

import dev.ridge.api.Job;
import dev.ridge.api.Json;
import dev.ridge.client.UserClient;
import dev.ridge.workload.JobSpec;
import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code ridge submit}. */
@CommandLine.Command(
        description = "Submit a job, and print its id.",
        sortOptions = false,
        customSynopsis = {
            "ridge submit [OPTIONS] fft --dims 256x256",
            "       ridge submit [OPTIONS] -- COMMAND...",
            "       ridge submit [OPTIONS] JOB.json|JOB.yaml|-"
        })
final class SubmitCommand implements Callable<Integer> {
    @Option(names = "--wait", order = 1, description = "Wait for the end, and print the result.")
    boolean await;

    @Option(
            names = {"-f", "--follow"},
            order = 2,
            description = "Wait for the end, and print the job's output meanwhile.")
    boolean follow;

    @Mixin
    JobOptions job;

    @Mixin
    ClientOptions client;

    @Override
    public Integer call() {
        JobSpec spec = job.spec();
        UserClient server = client.connect();
        Job submitted = server.submit(spec);
        if (await && !follow) {
            return WaitCommand.await(server, submitted, client);
        }
        System.err.println(JobText.status(submitted));
        if (!follow) {
            client.print(submitted, queued -> Long.toString(queued.id()));
            return Ridge.DONE;
        }
        Follower follower = new Follower(server);
        follower.copyLog(submitted.id(), client.json ? System.err : System.out);
        Job ended = follower.await(server.job(submitted.id(), Duration.ZERO));
        System.err.println(JobText.status(ended));
        if (client.json) {
            System.out.println(Json.write(ended));
        }
        return Follower.exitStatus(ended);
    }
}
