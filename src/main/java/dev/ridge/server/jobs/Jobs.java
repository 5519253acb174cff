package dev.ridge.server.jobs;

import dev.ridge.api.Estimate;
import dev.ridge.api.Job;
import dev.ridge.api.JobState;
import dev.ridge.formats.Words;
import dev.ridge.placement.Demand;
import dev.ridge.placement.Task;
import dev.ridge.server.dispatch.Attempts;
import dev.ridge.server.dispatch.Dispatcher;
import dev.ridge.server.dispatch.Learning;
import dev.ridge.server.dispatch.Outlook;
import dev.ridge.server.web.Rebuff;
import dev.ridge.workload.JobSpec;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.persistence.PersistenceException;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What users do with jobs. The database says what a job is, and the dispatcher's board what it is doing now. */
@ApplicationScoped
class Jobs {
    private final JobStore store;
    private final Dispatcher dispatcher;
    private final Attempts attempts;
    private final Learning learning;

    Jobs(JobStore store, Dispatcher dispatcher, Attempts attempts, Learning learning) {
        this.learning = learning;
        this.store = store;
        this.dispatcher = dispatcher;
        this.attempts = attempts;
    }

    /** Returns after the commit, and after the planner's first look at the job. */
    Job submit(JobSpec spec, String owner, @Nullable String key) {
        Supplier<Optional<Task>> earlier =
                () -> key == null ? Optional.empty() : store.submittedBefore(spec, owner, key);
        Task task;
        try {
            task = earlier.get().orElseGet(() -> admit(spec, owner, key));
        } catch (PersistenceException e) {
            // Two requests with one key may race.
            task = earlier.get().orElseThrow(() -> e);
        }
        return get(task.job());
    }

    private Task admit(JobSpec spec, String owner, @Nullable String key) {
        dispatcher.ask(board -> board.refusal(Demand.of(spec, owner))).ifPresent(refusal -> {
            throw new Rebuff(Rebuff.UNPROCESSABLE, refusal.message());
        });
        Task task = store.add(spec, owner, key, Dispatcher.now());
        dispatcher.change(board -> learning.arrived(board, task));
        return task;
    }

    Job get(long id) {
        Job job = current(List.of(store.get(id))).get(0);
        // A queued job with no reason to wait has left the queue between the two readings.
        return job.state() == JobState.QUEUED && job.reason() == null
                ? current(List.of(store.get(id))).get(0)
                : job;
    }

    Job.JobPage page(@Nullable JobState state, int limit, long before) {
        Job.JobPage page = store.page(state, limit, before);
        return new Job.JobPage(current(page.items()), page.next());
    }

    /** Cancelling twice is no error. */
    void cancel(long id) {
        JobState state = store.get(id).state();
        if (state.ended() && state != JobState.CANCELLED) {
            throw new Rebuff(Response.Status.CONFLICT, "Job " + id + " has already " + Words.of(state) + ".");
        }
        dispatcher.change(board -> attempts.cancel(board, id));
    }

    Estimate estimate(JobSpec spec, String owner) {
        Task last = new Task(Long.MAX_VALUE, Long.MAX_VALUE, spec.priority(), Demand.of(spec, owner));
        return dispatcher.ask(board -> board.estimate(last));
    }

    /** As things stand for a queued job, and as they stood at the start for any other. */
    Estimate explain(long id) {
        return dispatcher
                .ask(board -> board.queuedOf(id).stream()
                        .findFirst()
                        .filter(task -> board.liveOf(id).isEmpty())
                        .map(board::estimate))
                .or(() -> store.explanation(id))
                .orElseGet(() -> new Estimate("Job " + id + " has not been placed.", false, null, null, List.of()));
    }

    private List<Job> current(List<Job> stored) {
        return stored.stream().allMatch(job -> job.state().ended())
                ? stored
                : dispatcher.ask(board -> new Outlook(board).describe(stored));
    }
}
