package dev.ridge.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.ridge.api.Job;
import dev.ridge.api.JobFilter;
import dev.ridge.api.JobState;
import dev.ridge.api.Json;
import dev.ridge.api.Usage;
import dev.ridge.client.Http;
import dev.ridge.client.UserClient;
import dev.ridge.host.Account;
import dev.ridge.testing.Program;
import dev.ridge.workload.Command;
import dev.ridge.workload.JobSpec;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Users, webhooks, and the habits that people bring from Slurm. */
class SharedClusterIT extends OnFourGpus {
    @Test
    void aUserKeepsToTheQuotasChangesOnlyOwnJobsAndShowsInTheUsage() {
        UserClient user = new UserClient(new Http(
                cluster.url(),
                cluster.ridge(
                                "users",
                                "add",
                                "guest",
                                "--account",
                                Account.ownName(),
                                "--max-gpus",
                                "1",
                                "--max-queued",
                                "2")
                        .out()));
        JobSpec sleeper = JobSpec.of(null, new Command(List.of("sleep", "600"), Map.of(), null, "sleeper", null));
        long admins = submit(FOREVER, "");

        assertThat(user.submit(List.of(sleeper, sleeper)).items())
                .extracting(Job::reason)
                .containsExactly(null, "it waits for its owner's quota of 1 GPU");
        assertThatThrownBy(() -> user.submit(sleeper)).hasMessage("guest has 2 unfinished jobs, and may have 2.");
        assertThatThrownBy(() -> user.cancel(admins)).hasMessageContaining("is admin's");
        assertThatThrownBy(() -> user.newToken("admin", Json.read("{}", JsonNode.class)))
                .hasMessageContaining("only the admin");
        assertThat(cluster.client().usage(Usage.By.USER, Instant.EPOCH).items())
                .filteredOn(row -> row.name().equals("guest"))
                .singleElement()
                .satisfies(row ->
                        assertThat(row.energyKwh()).isPositive().isCloseTo(0.3 * row.gpuHours(), withinPercentage(1)));
        assertThat(cluster.ridge("usage").out()).contains("guest", "sleeper", "Tesla V100");

        cluster.ridge("users", "set", "guest", "--max-gpus", "none");
        assertThat(user.jobs(new JobFilter(JobState.RUNNING, "guest", null, null), 10, null)
                        .items())
                .hasSize(2);
        cluster.ridge("users", "remove", "guest");
        assertThatThrownBy(user::users).hasMessageContaining("does not know the token");
    }

    @Test
    void aWebhookIsToldUntilItAnswersAndOnlyAtAnAllowedAddress() throws IOException {
        List<String> bodies = new CopyOnWriteArrayList<>();
        HttpServer hook = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        hook.createContext("/", exchange -> {
            bodies.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            exchange.sendResponseHeaders(bodies.size() == 1 ? 500 : 204, -1);
            exchange.close();
        });
        hook.start();
        try {
            String base = "http://127.0.0.1:" + hook.getAddress().getPort();
            assertThat(cluster.post("/jobs", json("true", "'webhook':'" + base + "/hooks/1'"))
                            .status())
                    .isEqualTo(422);
            cluster.ridge("policy", "--webhooks", base + "/hooks");
            assertThat(Stream.of("/hooksmith", "/hooks/../admin", "/hooks/%2e%2e/admin")
                            .map(path -> cluster.post("/jobs", json("true", "'webhook':'" + base + path + "'"))
                                    .status()))
                    .containsExactly(422, 400, 400);

            long job = submit("true", "'webhook':'" + base + "/hooks/1'");

            Program.eventually(() -> bodies.size() == 2);
            assertThat(Json.read(bodies.get(1), Job.class))
                    .extracting(Job::id, Job::state)
                    .containsExactly(job, JobState.SUCCEEDED);
        } finally {
            hook.stop(0);
        }
    }

    @Test
    void aSlurmScriptRunsAsItWasWhenSubmittedWithSlurmsVariablesAndFiles() {
        cluster.file("job.sh", """
                #!/bin/bash -e
                #SBATCH -J fit --partition=gpu --gres=gpu:v100:2 -c 3 --array=4,7 --hold
                #SBATCH -o %x-%A-%2a.out --mail-type=END
                echo "$SLURM_JOB_NAME $SLURM_ARRAY_TASK_ID of $SLURM_ARRAY_TASK_COUNT: $SLURM_CPUS_PER_TASK $SLURM_GPUS_ON_NODE $1" >&2
                """);
        Program.Ended submitted = cluster.ridge("submit", "job.sh", "an argument");
        long job = Long.parseLong(submitted.out().strip());
        cluster.file("job.sh", "#!/bin/false");
        cluster.ridge("release", "" + job);

        assertThat(submitted.err()).contains("job.sh, line 3: --mail-type is ignored.");
        assertThat(cluster.ended(job).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(directory.resolve("fit-" + job + "-07.out")).hasContent("fit 7 of 2: 3 2 an argument");
    }

    @Test
    void simulateWritesAScheduleAndASummary() {
        cluster.file("f.csv", "model,count\nTesla K80,1");
        cluster.file("s.csv", "application,model,units_per_second\nmd,Tesla K80,2");
        cluster.file("j.csv", "id,arrival_s,application,units\nlong,0,md,20\nshort,0,md,5");

        assertThat(cluster.ridge(
                                "simulate",
                                "--fleet",
                                "f.csv",
                                "--speeds",
                                "s.csv",
                                "--jobs",
                                "j.csv",
                                "--schedule",
                                "out.csv")
                        .out())
                .contains("mean 7.5 s", "100%");
        assertThat(directory.resolve("out.csv"))
                .hasContent(
                        "id,device,model,start_s,end_s\nshort,Tesla-K80-0,Tesla K80,0,2.5\nlong,Tesla-K80-0,Tesla K80,2.5,12.5");
    }
}
