package dev.ridge.server.dispatch;

import dev.ridge.formats.BadInput;
import dev.ridge.formats.Failure;
import dev.ridge.host.Threads;
import dev.ridge.placement.Plan;
import dev.ridge.server.devices.Inventory;
import dev.ridge.server.web.Problems;
import dev.ridge.server.web.Rebuff;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.annotation.Priority;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.ws.rs.core.Response;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * The one thread that owns the {@link Board}. It takes all waiting events, plans once, commits the starts, and then
 * answers. After any surprise it throws the board away and builds another from the database.
 */
@ApplicationScoped
public class Dispatcher {
    private static final Logger LOG = Logger.getLogger(Dispatcher.class);

    /** For what no event announces: a job that overruns or grows old while others wait, or a database that is back. */
    private static final Duration SECOND_LOOK = Duration.ofSeconds(1);

    private final BlockingQueue<Event<?>> events = new LinkedBlockingQueue<>();
    private final Inventory inventory;
    private final Boards boards;
    private final Attempts attempts;
    private volatile boolean stopped;
    private volatile boolean leading;
    private volatile boolean stale;
    private @Nullable Board board;
    private Instant planDue = Instant.MIN;
    private boolean failing;

    private record Event<T>(Function<Board, T> action, boolean changes, CompletableFuture<T> answer) {
        /** Returns the giving of the answer, which for a change has to wait for the plan. */
        Runnable apply(Board board) {
            T value = action.apply(board);
            return () -> answer.complete(value);
        }
    }

    Dispatcher(Inventory inventory, Boards boards, Attempts attempts) {
        this.inventory = inventory;
        this.boards = boards;
        this.attempts = attempts;
    }

    /** In whole milliseconds, so that a time reads the same before and after the database has held it. */
    public static Instant now() {
        return Instant.now().truncatedTo(ChronoUnit.MILLIS);
    }

    void start(@Observes @Priority(1) StartupEvent start) {
        Threads.start("dispatcher", this::run);
    }

    /** Returns once the board has been built afresh. */
    void takeOver() {
        inventory.awaitNodes();
        stale = true;
        leading = true;
        note(fresh -> {});
    }

    void standDown() {
        leading = false;
        stale = true;
    }

    void stop(@Observes ShutdownEvent shutdown) {
        stopped = true;
    }

    /** Reads the board. The answer must not share anything with it that can change. */
    public <T> T ask(Function<Board, T> question) {
        return submit(new Event<>(question, false, new CompletableFuture<>()));
    }

    /** Changes the database and the board alike, and returns once whatever that lets start has started. */
    public <T> T changeAndGet(Function<Board, T> change) {
        return submit(new Event<>(change, true, new CompletableFuture<>()));
    }

    public void change(Consumer<Board> change) {
        changeAndGet(current -> {
            change.accept(current);
            return true;
        });
    }

    /** For a change to the database that is easier read back than applied to the board. */
    public <T> T changeAndReload(Supplier<T> change) {
        return changeAndGet(current -> {
            T value = change.get();
            board = null;
            return value;
        });
    }

    /** Has the board built afresh when it is next needed: after the change under way, or after a commit that may or may not have gone through. */
    public void reloadSoon() {
        stale = true;
    }

    /** Tells the board something that no plan depends on. */
    void note(Consumer<Board> note) {
        ask(current -> {
            note.accept(current);
            return true;
        });
    }

    private <T> T submit(Event<T> event) {
        events.add(event);
        try {
            return event.answer().join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    private void run() {
        while (true) {
            List<Event<?>> batch = new ArrayList<>();
            Optional.ofNullable(Threads.<@Nullable Event<?>>uninterrupted(
                            () -> events.poll(SECOND_LOOK.toMillis(), TimeUnit.MILLISECONDS)))
                    .ifPresent(batch::add);
            events.drainTo(batch);
            List<Runnable> answers = new ArrayList<>();
            batch.forEach(event -> handle(event, answers));
            plan();
            answers.forEach(Runnable::run);
        }
    }

    private void handle(Event<?> event, List<Runnable> laterAnswers) {
        try {
            Runnable answer = event.apply(board());
            if (event.changes()) {
                planDue = Instant.MIN;
                laterAnswers.add(answer);
            } else {
                answer.run();
            }
        } catch (Rebuff | BadInput e) {
            event.answer().completeExceptionally(e);
        } catch (RuntimeException e) {
            board = null;
            event.answer().completeExceptionally(e);
        }
    }

    private void plan() {
        if (stopped || !leading || (board != null && !board.expireErrands(now()) && now().isBefore(planDue))) {
            return;
        }
        try {
            Plan plan;
            boolean asPlanned;
            do {
                Instant now = now();
                plan = board().planner().plan(now, true);
                asPlanned = attempts.carryOut(board(), plan, now);
            } while (asPlanned && !plan.splits().isEmpty());
            planDue = board().planner().busy() ? now().plus(SECOND_LOOK) : Instant.MAX;
            board = asPlanned ? board : null;
            failing = false;
        } catch (RuntimeException e) {
            if (!failing) {
                LOG.error(
                        "No job can start for now: " + Failure.describeRoot(e), Problems.databaseIsAway(e) ? null : e);
            }
            board = null;
            failing = true;
        }
    }

    private Board board() {
        if (stopped || !leading) {
            throw new Rebuff(
                    Response.Status.SERVICE_UNAVAILABLE,
                    stopped ? "The server is stopping." : "This server has ceased to place jobs; try again.");
        }
        if (board == null || stale) {
            stale = false;
            board = null;
            board = boards.build(attempts);
            planDue = Instant.MIN;
        }
        return board;
    }
}
