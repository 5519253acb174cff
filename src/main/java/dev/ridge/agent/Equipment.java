package dev.ridge.agent;

import dev.ridge.api.NodeReport;
import dev.ridge.api.Orders;
import dev.ridge.api.Outcome;
import dev.ridge.fleet.Hardware;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A device with what watches it.
 *
 * @param sentinel empty for a CPU, for a declared device, and where there is no NVML
 */
record Equipment(Hardware hardware, Conditions conditions, Optional<Sentinel> sentinel) {
    static Equipment of(Discovery.Found found, Function<String, Optional<Orders.Assignment>> byMarker) {
        return new Equipment(
                found.hardware(),
                new Conditions(found.hardware(), found.card()),
                Optional.ofNullable(found.card())
                        .map(card -> new Sentinel(found.hardware(), card, new Tenants(card, byMarker))));
    }

    NodeReport.Health health() {
        return sentinel.map(Sentinel::health).orElse(NodeReport.Health.SOUND);
    }

    void tell(Consumer<Tenants> news) {
        sentinel.map(Sentinel::tenants).ifPresent(news);
    }

    /** Runs an attempt on these devices, the one that sets its pace first. Its outcome gets their conditions and energy, and is put down to them if they failed. */
    static Outcome oversee(List<Equipment> devices, HeldAttempt attempt, HeldAttempt.Run run) {
        List<Sentinel> sentinels =
                devices.stream().flatMap(device -> device.sentinel.stream()).toList();
        List<Sentinel.Stay> stays = sentinels.stream().map(Sentinel::admit).toList();
        List<Conditions.Watch> watches =
                devices.stream().map(device -> device.conditions.watch()).toList();
        Outcome outcome = attempt.outcomeOf(run);
        List<Double> joules =
                watches.stream().flatMap(watch -> watch.joules().stream()).toList();
        outcome = outcome.under(
                watches.stream().map(Conditions.Watch::end).toList().get(0),
                joules.size() == devices.size() ? joules.stream().reduce(0.0, Double::sum) : null);
        for (Sentinel.Stay stay : stays) {
            outcome = stay.end(outcome, attempt.assignment());
        }
        return outcome;
    }
}
