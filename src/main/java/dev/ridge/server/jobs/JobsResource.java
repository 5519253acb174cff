package dev.ridge.server.jobs;

import dev.ridge.api.Estimate;
import dev.ridge.api.Job;
import dev.ridge.api.JobReader;
import dev.ridge.api.JobState;
import dev.ridge.api.JobTask;
import dev.ridge.formats.BadInput;
import dev.ridge.formats.DataFile;
import dev.ridge.formats.Failure;
import dev.ridge.formats.Sizes;
import dev.ridge.server.auth.Caller;
import dev.ridge.server.files.FileStore;
import dev.ridge.server.web.Params;
import dev.ridge.server.web.Rebuff;
import dev.ridge.server.web.Watches;
import dev.ridge.workload.BuiltIn;
import dev.ridge.workload.InvalidField;
import dev.ridge.workload.JobSpec;
import io.smallrye.common.annotation.Blocking;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.StreamingOutput;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** Jobs and estimates. A job's body is read as bytes, whatever its content type, so that a plain {@code curl -d} works. */
@Path("/")
@Blocking
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Jobs")
public class JobsResource {
    private static final int DEFAULT_PAGE = 100;
    private static final int MAX_PAGE = 1000;
    private static final int MAX_KEY_LENGTH = 255;
    private static final int MAX_JOB_BYTES = 8 << 20;

    /** A job that ignores TERM is killed after five seconds. */
    private static final Duration CANCEL_PATIENCE = Duration.ofSeconds(15);

    private final Jobs jobs;
    private final JobStore store;
    private final LogStore logs;
    private final Watches watches;
    private final Caller caller;
    private final FileStore files;

    JobsResource(Jobs jobs, JobStore store, LogStore logs, Watches watches, Caller caller, FileStore files) {
        this.files = files;
        this.jobs = jobs;
        this.store = store;
        this.logs = logs;
        this.watches = watches;
        this.caller = caller;
    }

    @POST
    @Path("jobs")
    @Consumes(MediaType.WILDCARD)
    @Operation(summary = "Submit a job", description = "The same Idempotency-Key returns the same job.")
    @RequestBody(
            content =
                    @Content(mediaType = MediaType.APPLICATION_JSON, schema = @Schema(implementation = JobSpec.class)))
    @APIResponse(
            responseCode = "201",
            description = "The job is stored",
            content = @Content(schema = @Schema(implementation = Job.class)))
    @APIResponse(responseCode = "400", description = "The job is malformed")
    @APIResponse(responseCode = "422", description = "No known device could ever run it")
    public Response submit(@HeaderParam("Idempotency-Key") @Nullable String key, InputStream body) {
        if (key != null && (key.isBlank() || key.length() > MAX_KEY_LENGTH)) {
            throw new InvalidField("Idempotency-Key", "must have from 1 to " + MAX_KEY_LENGTH + " characters");
        }
        Job job = jobs.submit(read(body, true), caller.grant().owner(), key);
        return Response.status(Response.Status.CREATED)
                .header(HttpHeaders.LOCATION, "/api/v1/jobs/" + job.id())
                .entity(job)
                .build();
    }

    @POST
    @Path("estimates")
    @Consumes(MediaType.WILDCARD)
    @Operation(summary = "Weigh a job against every device, without submitting it")
    @RequestBody(
            content =
                    @Content(mediaType = MediaType.APPLICATION_JSON, schema = @Schema(implementation = JobSpec.class)))
    public Estimate estimate(InputStream body) {
        return jobs.estimate(read(body, false), caller.grant().owner());
    }

    @GET
    @Path("jobs")
    @Operation(
            summary = "List jobs, newest first",
            description = "Pass the answer's `next` as `cursor` for the following page.")
    public Job.JobPage list(
            @RestQuery @Nullable String state, @RestQuery @Nullable String limit, @RestQuery @Nullable String cursor) {
        return jobs.page(
                Params.word("state", state, JobState.class),
                (int) Params.whole("limit", limit, DEFAULT_PAGE, 1, MAX_PAGE),
                Params.whole("cursor", cursor, Long.MAX_VALUE, 0, Long.MAX_VALUE));
    }

    @GET
    @Path("jobs/{id}")
    @Operation(summary = "Show a job", description = "With `wait`, once it has ended or that many seconds have passed.")
    public CompletionStage<Job> get(@RestPath String id, @RestQuery("wait") @Nullable String seconds) {
        return ended(number(id), Params.patience(seconds));
    }

    @POST
    @Path("jobs/{id}/cancel")
    @Operation(summary = "Cancel a job", description = "Answers once the job has stopped, or after 15 seconds.")
    public CompletionStage<Job> cancel(@RestPath String id) {
        jobs.cancel(number(id));
        return ended(number(id), CANCEL_PATIENCE);
    }

    @GET
    @Path("jobs/{id}/tasks")
    @Operation(summary = "List a job's tasks: the parts of a split job, or else the one")
    public JobTask.TaskList tasks(@RestPath String id) {
        return store.tasks(number(id));
    }

    @GET
    @Path("jobs/{id}/explanation")
    @Operation(summary = "Show each device's predicted wait and run time for a job, or why it is ruled out")
    public Estimate explain(@RestPath String id) {
        return jobs.explain(number(id));
    }

    @GET
    @Path("jobs/{id}/logs")
    @Produces({MediaType.TEXT_PLAIN, MediaType.WILDCARD})
    @Operation(
            summary = "Read a job's output",
            description = "From byte `offset` on. With `wait`, once there is any or the job has ended.")
    public CompletionStage<Response> logs(
            @RestPath String id, @RestQuery @Nullable String offset, @RestQuery("wait") @Nullable String seconds) {
        long job = number(id);
        long from = Params.whole("offset", offset, 0, 0, Long.MAX_VALUE);
        return watches.until(
                        new Watches.OfLog(job),
                        Params.patience(seconds),
                        () -> logs.from(store.get(job), from),
                        log -> log.complete() || log.bytes() > 0)
                .thenApply(log -> Response.ok((StreamingOutput) log::copyTo, "text/plain; charset=UTF-8")
                        .header(Job.LOG_COMPLETE_HEADER, log.complete())
                        .header(HttpHeaders.CONTENT_LENGTH, log.bytes())
                        .header("X-Content-Type-Options", "nosniff")
                        .build());
    }

    /** An estimate may be for an input that has yet to be uploaded. */
    private JobSpec read(InputStream body, boolean inputNeeded) {
        byte[] json;
        try {
            json = body.readNBytes(MAX_JOB_BYTES + 1);
        } catch (IOException e) {
            throw new BadInput("the body: " + Failure.describe(e));
        }
        if (json.length > MAX_JOB_BYTES) {
            throw new Rebuff(
                    Response.Status.REQUEST_ENTITY_TOO_LARGE,
                    "A job may be " + Sizes.format(MAX_JOB_BYTES) + " long at most.");
        }
        return JobReader.ofJson(json).read(input -> {
            Optional<DataFile> file = files.input(input);
            if (file.isEmpty() && inputNeeded && BuiltIn.FILE_ID.matcher(input).matches()) {
                throw new BadInput("there is no uploaded file " + input);
            }
            return file;
        });
    }

    private CompletionStage<Job> ended(long id, Duration patience) {
        return watches.until(
                new Watches.OfJob(id),
                patience,
                () -> jobs.get(id),
                job -> job.state().ended());
    }

    private static long number(String id) {
        if (!id.matches("\\d{1,18}")) {
            throw JobStore.missing(id);
        }
        return Long.parseLong(id);
    }
}
