package dev.ridge.server.dispatch;

import dev.ridge.formats.BadInput;
import dev.ridge.formats.Failure;
import dev.ridge.host.Threads;
import dev.ridge.placement.Plan;
import dev.ridge.server.devices.Inventory;
import dev.ridge.server.web.Problems;
import dev.ridge.server.web.Rebuff;
import io.quarkus.narayana.jta.QuarkusTransaction;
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
 * The one thread that owns the {@link Board}. It takes all waiting events, plans once, commits the starts, and then answers. After any surprise it throws the board away and
 * builds another from the database.
 */
@ApplicationScoped
public class Dispatcher {
    private static final Logger LOG = Logger.getLogger(Dispatcher.class);

    /** For what no event announces: a job that overruns or grows old while others wait, or a database that is back. */
    private static final Duration SECOND_LOOK = Duration.ofSeconds(1);

    /** A commit looks at all that its transaction has touched, so a larger one would gain nothing. */
    private static final int MAX_BATCH = 256;

    private final BlockingQueue<Event<?>> events = new LinkedBlockingQueue<>();
    private final Inventory inventory;
    private final Boards boards;
    private final Attempts attempts;
    private volatile boolean stopped;
    private volatile boolean leading;
    private volatile boolean stale;
    private volatile @Nullable Board board;
    private boolean changed = true;
    private long plannedNanos;
    private boolean failing;

    private enum Kind {
        QUESTION,
        CHANGE,
        ROUTINE
    }

    /** Its action returns the making of the answer, which for a change has to wait for the plan. */
    private record Event<T>(Kind kind, Function<Board, Supplier<T>> action, CompletableFuture<T> answer) {
        Runnable apply(Board board) {
            Supplier<T> value = action.apply(board);
            return () -> {
                try {
                    answer.complete(value.get());
                } catch (RuntimeException e) {
                    answer.completeExceptionally(e);
                }
            };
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
        return submit(Kind.QUESTION, atOnce(question));
    }

    /** Without a turn on the dispatcher's thread, unless they have just changed. */
    public Terms terms() {
        return Optional.ofNullable(board)
                .filter(any -> !stale && !stopped)
                .flatMap(current -> current.rules().standing())
                .orElseGet(() -> ask(Board::terms));
    }

    /** Changes the database and the board alike, and returns once whatever that lets start has started. */
    public <T> T changeAndGet(Function<Board, T> change) {
        return submit(Kind.CHANGE, atOnce(change));
    }

    public void change(Consumer<Board> change) {
        changeAndGet(current -> {
            change.accept(current);
            return true;
        });
    }

    /**
     * For the changes that come by the thousand, and that refuse nothing. All that are waiting share one commit with the starts that they allow, and fail together. The
     * change returns what makes its answer, and that may read the board as it stands after the commit.
     */
    public <T> T routine(Function<Board, Supplier<T>> change) {
        return submit(Kind.ROUTINE, change);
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

    static <T> Function<Board, Supplier<T>> atOnce(Function<Board, T> action) {
        return current -> {
            T value = action.apply(current);
            return () -> value;
        };
    }

    private <T> T submit(Kind kind, Function<Board, Supplier<T>> action) {
        Event<T> event = new Event<>(kind, action, new CompletableFuture<>());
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
            events.drainTo(batch, MAX_BATCH);
            List<Runnable> answers = new ArrayList<>();
            batch.stream().filter(event -> event.kind() != Kind.ROUTINE).forEach(event -> handle(event, answers));
            List<Event<?>> routine =
                    batch.stream().filter(event -> event.kind() == Kind.ROUTINE).toList();
            // A plan after other changes may take long, and so must not hold the routine's transaction open.
            if (routine.isEmpty() || changed) {
                planIfDue();
            }
            answers.forEach(Runnable::run);
            if (!routine.isEmpty()) {
                handleTogether(routine);
            }
        }
    }

    private void handle(Event<?> event, List<Runnable> laterAnswers) {
        try {
            Runnable answer = event.apply(board());
            if (event.kind() == Kind.CHANGE) {
                changed = true;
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

    private void handleTogether(List<Event<?>> routine) {
        try {
            Board current = board();
            current.expireErrands(now());
            List<Runnable> answers = QuarkusTransaction.requiringNew().call(() -> {
                List<Runnable> made =
                        routine.stream().map(event -> event.apply(current)).toList();
                plan(current);
                return made;
            });
            answers.forEach(Runnable::run);
        } catch (RuntimeException e) {
            board = null;
            routine.forEach(event -> event.answer().completeExceptionally(e));
        }
    }

    private void planIfDue() {
        if (stopped || !leading || !due()) {
            return;
        }
        try {
            plan(board());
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

    private boolean due() {
        Board current = board;
        return current == null
                || stale
                || current.expireErrands(now())
                || changed
                || (current.planner().busy() && System.nanoTime() - plannedNanos >= SECOND_LOOK.toNanos());
    }

    private void plan(Board current) {
        Plan plan;
        boolean asPlanned;
        do {
            Instant now = now();
            plan = current.planner().plan(now, true);
            asPlanned = attempts.carryOut(current, plan, now);
        } while (asPlanned && !plan.splits().isEmpty());
        changed = false;
        plannedNanos = System.nanoTime();
        board = asPlanned ? board : null;
    }

    private Board board() {
        if (stopped || !leading) {
            throw new Rebuff(
                    Response.Status.SERVICE_UNAVAILABLE,
                    stopped ? "The server is stopping." : "This server has ceased to place jobs; try again.");
        }
        if (stale) {
            board = null;
        }
        Board current = board;
        if (current != null) {
            return current;
        }
        stale = false;
        Board fresh = boards.build(attempts);
        board = fresh;
        changed = true;
        return fresh;
    }
}
