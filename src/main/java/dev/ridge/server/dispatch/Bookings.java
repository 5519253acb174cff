package dev.ridge.server.dispatch;

import dev.ridge.api.Outcome;
import dev.ridge.fleet.Obstacle;
import dev.ridge.server.devices.KnownDevice;
import dev.ridge.server.devices.Upkeep;
import dev.ridge.server.jobs.LiveAttempt;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The board's dealings with Kubernetes, which runs the attempts on its nodes in place of their agents. */
@ApplicationScoped
public class Bookings {
    private final Dispatcher dispatcher;
    private final Inquest inquest;
    private final Triage triage;
    private final Upkeep upkeep;

    /**
     * An attempt for a pod to run.
     *
     * @param devices those of the attempt's that are still in the fleet
     */
    public record Booking(LiveAttempt attempt, List<KnownDevice> devices) {}

    /** One node of the cluster, at one moment. */
    public record Share(List<KnownDevice> devices, List<Booking> bookings) {}

    Bookings(Dispatcher dispatcher, Inquest inquest, Triage triage, Upkeep upkeep) {
        this.dispatcher = dispatcher;
        this.inquest = inquest;
        this.triage = triage;
        this.upkeep = upkeep;
    }

    public List<Share> all() {
        return dispatcher.ask(board -> board.devices().stream()
                .filter(known -> known.device().host().kubernetes())
                .collect(Collectors.groupingBy(KnownDevice::nodeId))
                .entrySet()
                .stream()
                .map(node -> new Share(
                        node.getValue(),
                        board.liveOn(node.getKey()).stream()
                                .map(attempt -> booking(board, attempt))
                                .toList()))
                .toList());
    }

    public void end(LiveAttempt attempt, Outcome outcome) {
        inquest.report(attempt.nodeId(), attempt.id(), outcome, false);
    }

    /** Says why an attempt has yet to get going; null once it has. */
    public void explain(LiveAttempt attempt, @Nullable String delay) {
        dispatcher.note(board -> board.live(attempt.nodeId(), attempt.id())
                .ifPresent(live -> board.live().delay(live, delay)));
    }

    /** By device. An empty one lifts what was there. */
    public void obstruct(Map<String, Optional<Obstacle>> obstacles) {
        dispatcher.change(board -> triage.follow(
                board,
                () -> obstacles.entrySet().stream()
                        .filter(each -> board.device(each.getKey())
                                .filter(known -> known.device().host().kubernetes())
                                .isPresent())
                        .flatMap(each ->
                                upkeep.obstruct(each.getKey(), each.getValue().orElse(null)).stream())
                        .toList()));
    }

    private static Booking booking(Board board, LiveAttempt attempt) {
        return new Booking(
                attempt,
                attempt.deviceIds().stream()
                        .flatMap(id -> board.device(id).stream())
                        .toList());
    }
}
