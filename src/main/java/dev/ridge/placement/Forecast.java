package dev.ridge.placement;

import static java.util.Objects.requireNonNull;

import dev.ridge.fleet.Device;
import dev.ridge.fleet.DeviceState;
import dev.ridge.model.Prediction;
import dev.ridge.model.Predictor;
import dev.ridge.model.Work;
import dev.ridge.placement.Choice.Rule;
import dev.ridge.workload.Requirements;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** When each device comes free, as tasks are booked one after another. It lasts for one pass over the queue. */
final class Forecast {
    private final Predictor predictor;
    private final Map<String, Lane> lanes = new LinkedHashMap<>();
    private final Map<Screen, Screening> screenings = new HashMap<>();
    private final Map<Demand, List<Candidate>> candidates = new HashMap<>();
    private final Set<Trial> trials = new HashSet<>();
    private boolean hasGpu;
    private int idle;

    private static final class Lane {
        final Device device;
        double freeInSeconds;
        boolean guessed;

        Lane(Device device, double freeInSeconds) {
            this.device = device;
            this.freeInSeconds = freeInSeconds;
        }
    }

    private record Candidate(Lane lane, Prediction prediction, boolean untried) {
        boolean free() {
            return lane.freeInSeconds == 0;
        }

        double finishSeconds() {
            return lane.freeInSeconds + prediction.seconds();
        }

        Offer offer() {
            return new Offer(lane.device, lane.freeInSeconds, lane.guessed, prediction);
        }
    }

    /** What the constraints look at. All commands with the same requirements pass or fail alike. */
    private record Screen(Requirements requires, @Nullable Work builtIn, Set<String> failedOn) {}

    private record Screening(List<Lane> passed, List<Explanation.RuledOut> ruledOut) {}

    private record Trial(String application, String model) {}

    Forecast(Predictor predictor) {
        this.predictor = predictor;
    }

    void add(Device device, double freeInSeconds) {
        lanes.put(device.id(), new Lane(device, freeInSeconds));
        hasGpu |= device.gpu();
        idle += freeInSeconds == 0 && device.state() == DeviceState.READY ? 1 : 0;
    }

    /** Adds a device that is running the demand. */
    void addBusy(Device device, double freeInSeconds, Demand demand, Prediction prediction) {
        add(device, freeInSeconds);
        requireNonNull(lanes.get(device.id())).guessed = prediction.basis() == Prediction.Basis.GUESS;
        noteTrial(demand, device);
    }

    boolean anyIdle() {
        return idle > 0;
    }

    boolean couldStartNow(Demand demand) {
        return candidates(demand).stream().anyMatch(Candidate::free);
    }

    /** Notes that the demand runs on this device, so that no second trial of it starts on the same model. */
    private void noteTrial(Demand demand, Device device) {
        if (untried(predictor.predict(demand.work(), device))) {
            trials.add(trial(demand, device));
        }
    }

    /** Chooses a device for the demand and books it. */
    Optional<Offer> place(Demand demand) {
        Optional<Offer> offer = Optional.ofNullable(choose(demand)).map(Choice::offer);
        offer.ifPresent(chosen -> book(demand, chosen));
        return offer;
    }

    void book(Demand demand, Offer offer) {
        Lane lane = requireNonNull(lanes.get(offer.device().id()));
        if (lane.freeInSeconds == 0) {
            idle--;
            noteTrial(demand, lane.device);
        }
        lane.guessed |= offer.prediction().basis() == Prediction.Basis.GUESS;
        lane.freeInSeconds +=
                Math.max(Planner.SOON_SECONDS, demand.held(offer.prediction().seconds()));
    }

    @Nullable
    Choice choose(Demand demand) {
        List<Candidate> all = candidates(demand);
        Choice choice = choose(demand, all);
        if (choice == null
                || !choice.offer().prediction().keepsFailing()
                || !demand.trusts(choice.offer().prediction())) {
            return choice;
        }
        Choice other = choose(
                demand,
                all.stream()
                        .filter(candidate -> !candidate.prediction().keepsFailing())
                        .toList());
        return other == null ? choice : new Choice(other.offer(), Rule.PROVEN);
    }

    private @Nullable Choice choose(Demand demand, List<Candidate> all) {
        Candidate earliest = earliest(all, candidate -> true);
        if (earliest == null) {
            return null;
        }
        Candidate trial = earliest(
                all,
                candidate -> candidate.untried()
                        && candidate.free()
                        && candidate.prediction().hopedSeconds() <= earliest.finishSeconds()
                        && inTime(demand, candidate)
                        && !trials.contains(trial(demand, candidate.lane().device)));
        if (trial != null) {
            return new Choice(trial.offer(), Rule.TRIAL);
        }
        Candidate free = demand.trusts(earliest.prediction()) ? null : earliest(all, Candidate::free);
        if (free != null) {
            return new Choice(free.offer(), earliest.free() ? Rule.EARLIEST_FINISH : Rule.BEST_FREE);
        }
        Candidate fastEnough = inTime(demand, earliest) ? null : earliest(all, candidate -> inTime(demand, candidate));
        return fastEnough != null
                ? new Choice(fastEnough.offer(), Rule.WITHIN_LIMIT)
                : new Choice(earliest.offer(), inTime(demand, earliest) ? Rule.EARLIEST_FINISH : Rule.OVER_LIMIT);
    }

    Explanation explain(Demand demand) {
        List<Offer> offers = candidates(demand).stream()
                .map(Candidate::offer)
                .sorted(Comparator.comparingDouble(Offer::finishSeconds))
                .toList();
        return new Explanation(choose(demand), offers, screening(demand).ruledOut(), shares(demand));
    }

    /** How the demand would be split, largest share first; nothing if one device alone does best. */
    List<Share> shares(Demand demand) {
        if (!demand.split()
                || !(demand.work() instanceof Work.Kernel work)
                || work.workload().items() < 2) {
            return List.of();
        }
        Work one = new Work.Kernel(work.workload().times(1));
        return Splitter.split(
                work.workload().items(),
                candidates(demand).stream().map(Candidate::offer).toList(),
                device -> predictor.predict(one, device).seconds());
    }

    private static boolean untried(Prediction prediction) {
        return prediction.worthATrial() && !prediction.keepsFailing();
    }

    private static boolean inTime(Demand demand, Candidate candidate) {
        double seconds = candidate.prediction().seconds();
        return !demand.trusts(candidate.prediction()) || demand.held(seconds) == seconds;
    }

    private static @Nullable Candidate earliest(List<Candidate> all, Predicate<Candidate> allowed) {
        Candidate best = null;
        for (Candidate candidate : all) {
            if ((best == null || candidate.finishSeconds() < best.finishSeconds()) && allowed.test(candidate)) {
                best = candidate;
            }
        }
        return best;
    }

    private static Trial trial(Demand demand, Device device) {
        return new Trial(((Work.Program) demand.work()).application(), device.model());
    }

    private List<Candidate> candidates(Demand demand) {
        Work work = demand.work();
        return candidates.computeIfAbsent(
                demand,
                key -> screening(demand).passed().stream()
                        .map(lane -> new Candidate(
                                lane,
                                predictor.predict(work, lane.device),
                                untried(predictor.predict(work, lane.device))))
                        .toList());
    }

    private Screening screening(Demand demand) {
        Screen screen = new Screen(
                demand.requires(), demand.work() instanceof Work.Program ? null : demand.work(), demand.failedOn());
        return screenings.computeIfAbsent(screen, key -> {
            Screening screening = new Screening(new ArrayList<>(), new ArrayList<>());
            for (Lane lane : lanes.values()) {
                boolean offline = lane.device.state() == DeviceState.OFFLINE;
                Constraints.check(demand, lane.device, hasGpu)
                        .or(() -> offline ? Optional.of(new Rejection.Offline()) : Optional.empty())
                        .ifPresentOrElse(
                                rejection -> screening.ruledOut().add(new Explanation.RuledOut(lane.device, rejection)),
                                () -> screening.passed().add(lane));
            }
            return screening;
        });
    }
}
