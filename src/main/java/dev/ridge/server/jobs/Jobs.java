package dev.ridge.server.jobs;

import static java.util.Objects.requireNonNullElse;

import dev.ridge.api.Estimate;
import dev.ridge.api.Job;
import dev.ridge.api.JobChange;
import dev.ridge.api.JobFilter;
import dev.ridge.api.JobState;
import dev.ridge.api.JsonInput;
import dev.ridge.formats.Words;
import dev.ridge.placement.Demand;
import dev.ridge.placement.Policy;
import dev.ridge.placement.Quota;
import dev.ridge.placement.Task;
import dev.ridge.server.auth.Grant;
import dev.ridge.server.dispatch.Attempts;
import dev.ridge.server.dispatch.Dispatcher;
import dev.ridge.server.dispatch.Outlook;
import dev.ridge.server.web.Problems;
import dev.ridge.server.web.Rebuff;
import dev.ridge.workload.JobSpec;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.persistence.PersistenceException;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What users do with jobs. The database says what a job is, and the dispatcher's board what it is doing now. */
@ApplicationScoped
class Jobs {
    /** So that a request for very many does not keep the dispatcher to itself. */
    private static final int CANCELLED_AT_ONCE = 50;

    private final JobStore store;
    private final Admission admission;
    private final Dispatcher dispatcher;
    private final Attempts attempts;

    Jobs(JobStore store, Admission admission, Dispatcher dispatcher, Attempts attempts) {
        this.store = store;
        this.admission = admission;
        this.dispatcher = dispatcher;
        this.attempts = attempts;
    }

    /** Returns their ids after the commit, and after the planner's first look at them. */
    List<Long> submit(List<JobSpec> specs, String owner, @Nullable String key) {
        Supplier<Optional<List<Long>>> earlier =
                () -> key == null ? Optional.empty() : admission.submittedBefore(specs, owner, key);
        try {
            return earlier.get().orElseGet(() -> admit(specs, owner, key));
        } catch (PersistenceException e) {
            // Two requests with one key may race.
            return earlier.get().orElseThrow(() -> e);
        }
    }

    private List<Long> admit(List<JobSpec> specs, String owner, @Nullable String key) {
        Map.Entry<Policy, Quota> terms = dispatcher.ask(board -> {
            IntStream.range(0, specs.size())
                    .forEach(item -> Admission.checking(
                            item, specs.size(), () -> Admission.check(specs.get(item), owner, board)));
            return Map.entry(board.policy(), board.members().quota(owner));
        });
        Admission.Admitted admitted;
        try {
            admitted = admission.add(specs, owner, key, terms.getKey(), terms.getValue());
        } catch (RuntimeException e) {
            if (Problems.databaseIsAway(e)) {
                dispatcher.reloadSoon();
            }
            throw e;
        }
        dispatcher.change(board -> attempts.arrived(board, admitted.free(), admitted.dependent()));
        return admitted.jobs();
    }

    Job get(long id) {
        Job job = current(List.of(store.get(id))).get(0);
        // A queued job with no reason to wait has left the queue between the two readings.
        return job.state() == JobState.QUEUED && job.reason() == null
                ? current(List.of(store.get(id))).get(0)
                : job;
    }

    Job.JobPage all(List<Long> ids) {
        return new Job.JobPage(current(store.all(ids)), null);
    }

    Job.JobPage page(JobFilter filter, int limit, long before) {
        Job.JobPage page = store.page(filter, limit, before);
        return new Job.JobPage(current(page.items()), page.next());
    }

    /** Cancelling twice is no error. */
    void cancel(long id, Grant caller) {
        Job job = own(id, caller);
        if (job.state().ended() && job.state() != JobState.CANCELLED) {
            throw hasEnded(job);
        }
        dispatcher.change(board -> attempts.cancel(board, List.of(id)));
    }

    /** Without an owner in the filter, it is the caller's jobs, even for the admin. */
    JobFilter.Cancelled cancel(JobFilter filter, Grant caller) {
        String owner = requireNonNullElse(filter.owner(), caller.owner());
        if (!caller.mayChange(owner)) {
            throw new Rebuff(Response.Status.FORBIDDEN, "owner: only the admin may cancel the jobs of others.");
        }
        List<Long> ids = store.unfinished(
                new JobFilter(filter.state(), owner.equals("*") ? null : owner, filter.name(), filter.application()));
        for (int from = 0; from < ids.size(); from += CANCELLED_AT_ONCE) {
            List<Long> some = ids.subList(from, Math.min(ids.size(), from + CANCELLED_AT_ONCE));
            dispatcher.change(board -> attempts.cancel(board, some));
        }
        return new JobFilter.Cancelled(ids.stream().sorted().toList());
    }

    void change(long id, byte[] patch, Grant caller) {
        own(id, caller);
        dispatcher.change(board -> attempts.change(board, id, job -> {
            JobChange change = JsonInput.patched(
                    new JobChange(job.priority(), job.timeLimitSeconds(), job.held()), patch, JobChange.class);
            JobSpec.of(null, job.workload()).with(change.priority(), change.timeLimitSeconds(), change.held());
            if (job.state().ended()) {
                throw hasEnded(job);
            }
            boolean longer = requireNonNullElse(change.timeLimitSeconds(), Long.MAX_VALUE)
                    > requireNonNullElse(job.timeLimitSeconds(), Long.MAX_VALUE);
            if (longer && job.state() == JobState.RUNNING && !caller.admin()) {
                throw new Rebuff(
                        Response.Status.FORBIDDEN,
                        "timeLimitSeconds: only the admin may give a running job more time, as reservations rest on its limit.");
            }
            return change;
        }));
    }

    Estimate estimate(JobSpec spec, String owner) {
        Estimate estimate = dispatcher.ask(board -> {
            JobSpec limited = spec.timeLimitSeconds() != null
                    ? spec
                    : spec.with(spec.priority(), board.policy().defaultTimeLimitSeconds(), false);
            return board.estimate(new Task(
                    Long.MAX_VALUE,
                    Long.MAX_VALUE,
                    Dispatcher.now(),
                    Task.Terms.of(spec, owner),
                    Demand.of(limited, owner)));
        });
        return spec.array() == null ? estimate : estimate.ofOneTask();
    }

    /** As things stand for a queued job, and as they stood at the start for any other. */
    Estimate explain(long id) {
        Estimate estimate = explainNextTask(id);
        return store.brief(id).array() == null ? estimate : estimate.ofOneTask();
    }

    private Estimate explainNextTask(long id) {
        Optional<Task> heldBack = store.heldBack(id);
        if (heldBack.isPresent()) {
            return dispatcher
                    .ask(board -> board.estimate(heldBack.get()))
                    .heldBack(requireNonNullElse(store.brief(id).reason(), "it is held"));
        }
        return dispatcher
                .changeAndGet(board -> board.firstQueued(id)
                        .filter(task -> board.liveOf(id).isEmpty())
                        .map(board::estimate))
                .or(() -> store.explanation(id))
                .orElseGet(() -> Estimate.saying("Job " + id + " has not been placed.", List.of()));
    }

    Job own(long id, Grant caller) {
        Job job = store.brief(id);
        if (!caller.mayChange(job.owner())) {
            throw new Rebuff(Response.Status.FORBIDDEN, "Job " + id + " is " + job.owner() + "'s.");
        }
        return job;
    }

    private static Rebuff hasEnded(Job job) {
        return new Rebuff(
                Response.Status.CONFLICT,
                "Job " + job.id() + " has already " + (job.state() == JobState.CANCELLED ? "been " : "")
                        + Words.of(job.state()) + ".");
    }

    private List<Job> current(List<Job> stored) {
        return stored.stream().allMatch(job -> job.state().ended())
                ? stored
                : dispatcher.ask(board -> new Outlook(board).describe(stored));
    }
}
