package dev.ridge.server.dispatch;

import dev.ridge.api.DeviceInfo;
import dev.ridge.api.Estimate;
import dev.ridge.model.Measurement;
import dev.ridge.model.Predictor;
import dev.ridge.placement.Demand;
import dev.ridge.placement.Planner;
import dev.ridge.placement.Refusal;
import dev.ridge.placement.Task;
import dev.ridge.server.devices.KnownDevice;
import dev.ridge.server.jobs.JobTask;
import dev.ridge.server.jobs.LiveAttempt;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The fleet, the queue and the running attempts, in memory. It mirrors the database and can be rebuilt from it. Only
 * the dispatcher's thread touches it.
 */
public final class Board {
    private final Predictor predictor = new Predictor();
    private final Planner planner = new Planner(predictor);
    private final Map<String, KnownDevice> devices = new HashMap<>();
    private final Map<Long, Task> queuedByJob = new HashMap<>();
    private final Map<Long, LiveAttempt> liveByJob = new HashMap<>();
    private final Map<Long, LiveAttempt> liveById = new TreeMap<>();
    private final Map<Long, Double> progressByJob = new HashMap<>();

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

    public void arrived(JobTask task) {
        // A board that was rebuilt after the job's commit may have started it already.
        if (!liveByJob.containsKey(task.job())) {
            queuedByJob.put(task.job(), task.task());
            planner.arrived(task.task());
        }
    }

    void withdraw(long job) {
        Optional.ofNullable(queuedByJob.remove(job)).ifPresent(task -> planner.withdrawn(task.id()));
    }

    void running(LiveAttempt attempt) {
        queuedByJob.remove(attempt.job());
        liveByJob.put(attempt.job(), attempt);
        liveById.put(attempt.id(), attempt);
        planner.started(attempt.task().task(), attempt.deviceId(), attempt.startedAt());
    }

    void advance(LiveAttempt attempt, double fraction) {
        progressByJob.put(attempt.job(), fraction);
    }

    void ended(LiveAttempt attempt) {
        liveByJob.remove(attempt.job());
        liveById.remove(attempt.id());
        progressByJob.remove(attempt.job());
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

    public Optional<Task> queuedTask(long job) {
        return Optional.ofNullable(queuedByJob.get(job));
    }

    Collection<LiveAttempt> live() {
        return liveById.values();
    }

    Optional<LiveAttempt> liveAttemptOf(long job) {
        return Optional.ofNullable(liveByJob.get(job));
    }

    /** A node has a say in its own attempts only. */
    Optional<LiveAttempt> live(String nodeId, long attempt) {
        return Optional.ofNullable(liveById.get(attempt))
                .filter(live -> live.nodeId().equals(nodeId));
    }

    List<LiveAttempt> liveOn(String nodeId) {
        return live().stream().filter(live -> live.nodeId().equals(nodeId)).toList();
    }

    @Nullable
    Double progress(long job) {
        return progressByJob.get(job);
    }

    public Optional<Refusal> refusal(Demand demand) {
        return Refusal.of(demand, planner.devices());
    }

    public Estimate estimate(Task task) {
        Estimate estimate = Estimate.of(planner.explain(task, Dispatcher.now()), null);
        return refusal(task.demand())
                .map(refusal -> estimate.summedUpAs(refusal.message()))
                .orElse(estimate);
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
