package dev.ridge.server.dispatch;

import dev.ridge.api.DeviceInfo;
import dev.ridge.api.Estimate;
import dev.ridge.fleet.Device;
import dev.ridge.fleet.DeviceState;
import dev.ridge.model.Measurement;
import dev.ridge.model.Predictor;
import dev.ridge.placement.Demand;
import dev.ridge.placement.Planner;
import dev.ridge.placement.Refusal;
import dev.ridge.placement.Task;
import dev.ridge.server.devices.KnownDevice;
import dev.ridge.server.jobs.LiveAttempt;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The fleet, the queue and the running attempts, in memory. It mirrors the database and can be rebuilt from it. Only
 * the dispatcher's thread touches it.
 */
public final class Board {
    private final Predictor predictor = new Predictor();
    private final Planner planner = new Planner(predictor);
    private final Map<String, KnownDevice> devices = new HashMap<>();
    private final Map<Long, List<Task>> queuedByJob = new HashMap<>();

    private final Map<Long, LiveAttempt> liveById = new TreeMap<>();
    private final Map<Long, Double> progressByAttempt = new HashMap<>();

    void update(KnownDevice known) {
        String id = known.device().id();
        if (known.retired()) {
            devices.remove(id);
            planner.deviceRemoved(id);
            return;
        }
        devices.put(id, known);
        planner.deviceChanged(known.device());
        Optional.ofNullable(known.calibration()).ifPresent(calibration -> predictor.calibrated(id, calibration));
    }

    void learn(Measurement measurement) {
        predictor.learn(measurement);
    }

    /** A new job. A board that was rebuilt after its commit knows it already. */
    public void arrived(Task task) {
        if (!queuedByJob.containsKey(task.job()) && liveOf(task.job()).isEmpty()) {
            queue(task);
        }
    }

    void queue(Task task) {
        queuedByJob.computeIfAbsent(task.job(), job -> new ArrayList<>()).add(task);
        planner.arrived(task);
    }

    void withdraw(long job) {
        queuedOf(job).forEach(task -> planner.withdrawn(task.id()));
        queuedByJob.remove(job);
    }

    void running(LiveAttempt attempt) {
        List<Task> rest = queuedOf(attempt.job()).stream()
                .filter(task -> task.id() != attempt.task().id())
                .toList();
        queuedByJob.compute(attempt.job(), (job, all) -> rest.isEmpty() ? null : new ArrayList<>(rest));
        liveById.put(attempt.id(), attempt);
        planner.started(attempt.task(), attempt.deviceId(), attempt.startedAt());
    }

    void advance(LiveAttempt attempt, double fraction) {
        progressByAttempt.put(attempt.id(), fraction);
    }

    void ended(LiveAttempt attempt) {
        liveById.remove(attempt.id());
        progressByAttempt.remove(attempt.id());
        planner.freed(attempt.deviceId());
    }

    Planner planner() {
        return planner;
    }

    Collection<KnownDevice> devices() {
        return devices.values();
    }

    Optional<KnownDevice> device(String id) {
        return Optional.ofNullable(devices.get(id));
    }

    int queueLength() {
        return queuedByJob.size();
    }

    public List<Task> queuedOf(long job) {
        return List.copyOf(queuedByJob.getOrDefault(job, List.of()));
    }

    Collection<LiveAttempt> live() {
        return liveById.values();
    }

    public List<LiveAttempt> liveOf(long job) {
        return live().stream().filter(live -> live.job() == job).toList();
    }

    /** A node has a say in its own attempts only. */
    Optional<LiveAttempt> live(String nodeId, long attempt) {
        return Optional.ofNullable(liveById.get(attempt))
                .filter(live -> live.nodeId().equals(nodeId));
    }

    List<LiveAttempt> liveOn(String nodeId) {
        return live().stream().filter(live -> live.nodeId().equals(nodeId)).toList();
    }

    double progress(long attempt) {
        return progressByAttempt.getOrDefault(attempt, 0.0);
    }

    /** Whether a device that is not offline could run the demand. */
    boolean placeableNow(Demand demand) {
        List<Device> online = planner.devices().stream()
                .filter(device -> device.state() != DeviceState.OFFLINE)
                .toList();
        return !online.isEmpty() && Refusal.of(demand, online).isEmpty();
    }

    public Optional<Refusal> refusal(Demand demand) {
        return Refusal.of(demand, planner.devices());
    }

    public Estimate estimate(Task task) {
        Estimate estimate = Estimate.of(planner.explain(task, Dispatcher.now()), null);
        return refusal(task.demand()).map(estimate::refusedFor).orElse(estimate);
    }

    public List<DeviceInfo> deviceInfos() {
        Map<String, Long> jobs = live().stream().collect(Collectors.toMap(LiveAttempt::deviceId, LiveAttempt::job));
        return devices().stream()
                .map(known -> known.info(jobs.get(known.device().id())))
                .sorted(Comparator.comparing(DeviceInfo::node)
                        .thenComparing(DeviceInfo::kind)
                        .thenComparing(DeviceInfo::id))
                .toList();
    }
}
