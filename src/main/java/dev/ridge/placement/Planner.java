package dev.ridge.placement;

import dev.ridge.fleet.Device;
import dev.ridge.fleet.DeviceState;
import dev.ridge.formats.Durations;
import dev.ridge.model.Prediction;
import dev.ridge.model.Predictor;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Sends each task, in queue order, to the device where it is predicted to finish first, counting the tasks ahead of
 * it. It is fed events and keeps only what they told it. For use by one thread.
 */
public final class Planner {
    /** A device that is calibrating or connecting is expected this soon, so that a long job waits for it. */
    private static final double STARTING_SECONDS = 10;

    /** The least that a busy device is taken to need. Only an idle device offers a wait of zero. */
    static final double SOON_SECONDS = 0.001;

    private final Predictor predictor;
    private final Map<String, Device> devices = new TreeMap<>();
    private final Map<String, Run> runs = new HashMap<>();
    private final Map<String, Double> occupiedSeconds = new HashMap<>();
    private final Map<Long, Task> queued = new HashMap<>();
    private final NavigableSet<Task> queue = new TreeSet<>(Task.ORDER);

    private record Run(Demand demand, Instant since) {}

    public Planner(Predictor predictor) {
        this.predictor = predictor;
    }

    public void deviceChanged(Device device) {
        devices.put(device.id(), device);
    }

    public void deviceRemoved(String deviceId) {
        devices.remove(deviceId);
    }

    public Collection<Device> devices() {
        return List.copyOf(devices.values());
    }

    public void arrived(Task task) {
        withdrawn(task.id());
        queued.put(task.id(), task);
        queue.add(task);
    }

    public void withdrawn(long taskId) {
        Task task = queued.remove(taskId);
        if (task != null) {
            queue.remove(task);
        }
    }

    public void started(Task task, String deviceId, Instant at) {
        withdrawn(task.id());
        runs.put(deviceId, new Run(task.demand(), at));
    }

    public void freed(String deviceId) {
        runs.remove(deviceId);
    }

    /** The device has something other than a job to do next, for about this long. */
    public void occupied(String deviceId, double seconds) {
        occupiedSeconds.put(deviceId, seconds);
    }

    public void released(String deviceId) {
        occupiedSeconds.remove(deviceId);
    }

    public boolean idle(Device device) {
        return device.state() == DeviceState.READY
                && !runs.containsKey(device.id())
                && !occupiedSeconds.containsKey(device.id());
    }

    public Plan plan(Instant now) {
        Forecast forecast = forecast(now);
        List<Plan.Start> starts = new ArrayList<>();
        Set<Demand> waiting = new HashSet<>();
        for (Task task : queue) {
            if (!forecast.anyIdle()) {
                break;
            }
            if (forecast.shares(task.demand()).stream().anyMatch(share -> share.waitSeconds() == 0)) {
                return new Plan(starts, new Plan.Split(task, forecast.explain(task.demand())), false);
            }
            Choice choice = forecast.choose(task.demand());
            if (choice == null) {
                continue;
            }
            if (choice.startsNow()) {
                starts.add(new Plan.Start(task, choice.offer(), forecast.explain(task.demand())));
            } else {
                waiting.add(task.demand());
            }
            forecast.book(task.demand(), choice.offer());
        }
        return new Plan(starts, null, waiting.stream().anyMatch(forecast::couldStartNow));
    }

    /** The device that each of the first {@code depth} queued tasks is meant for; empty where it has none. */
    public Map<Long, Optional<Offer>> outlook(Instant now, int depth) {
        Forecast forecast = forecast(now);
        Map<Long, Optional<Offer>> outlook = new HashMap<>();
        queue.stream().limit(depth).forEachOrdered(task -> outlook.put(task.id(), forecast.place(task.demand())));
        return outlook;
    }

    /** Weighs a task at its place in the queue, whether it is in the queue or not. */
    public Explanation explain(Task task, Instant now) {
        Forecast forecast = forecast(now);
        queue.headSet(task, false).forEach(ahead -> forecast.place(ahead.demand()));
        return forecast.explain(task.demand());
    }

    private Forecast forecast(Instant now) {
        Forecast forecast = new Forecast(predictor);
        for (Device device : devices.values()) {
            Run run = runs.get(device.id());
            if (run == null) {
                forecast.add(
                        device,
                        device.state() == DeviceState.READY
                                ? occupiedSeconds.getOrDefault(device.id(), 0.0)
                                : STARTING_SECONDS);
            } else {
                Prediction prediction = predictor.predict(run.demand().work(), device);
                forecast.addBusy(device, remainingSeconds(run, prediction, now), run.demand(), prediction);
            }
        }
        return forecast;
    }

    /** A run that is overdue is expected to be as late again, so that nobody waits for it for ever. */
    private static double remainingSeconds(Run run, Prediction prediction, Instant now) {
        Demand demand = run.demand();
        double elapsed = Math.max(0, Durations.seconds(run.since(), now));
        double remaining = Math.abs(prediction.seconds() - elapsed);
        double expected = demand.trusts(prediction) ? remaining : Math.max(remaining, elapsed);
        return Math.max(SOON_SECONDS, demand.held(elapsed + expected) - elapsed);
    }
}
