package dev.ridge.server.dispatch;

import dev.ridge.api.DeviceInfo;
import dev.ridge.api.Errand;
import dev.ridge.api.Estimate;
import dev.ridge.api.TimingsFile;
import dev.ridge.fleet.Catalog;
import dev.ridge.fleet.Device;
import dev.ridge.fleet.DeviceState;
import dev.ridge.model.Measurement;
import dev.ridge.model.Predictor;
import dev.ridge.placement.Demand;
import dev.ridge.placement.Planner;
import dev.ridge.placement.Probe;
import dev.ridge.placement.Refusal;
import dev.ridge.placement.Task;
import dev.ridge.server.devices.KnownDevice;
import dev.ridge.server.jobs.LiveAttempt;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;

/**
 * The fleet, the queue and the running attempts, in memory. It mirrors the database and can be rebuilt from it. Only
 * the dispatcher's thread touches it.
 */
public final class Board {
    private static final double PROBE_SECONDS = 1;

    private final Catalog catalog;
    private final Predictor predictor;
    private final Planner planner;
    private final Errands errands = new Errands();
    private final Map<String, KnownDevice> devices = new HashMap<>();
    private final Map<Long, List<Task>> queuedByJob = new HashMap<>();

    private final Map<Long, LiveAttempt> liveById = new TreeMap<>();
    private final Map<Long, Double> progressByAttempt = new HashMap<>();

    private boolean knowsCufft;

    Board(Catalog catalog, Executor fitter) {
        this.catalog = catalog;
        predictor = new Predictor(catalog, fitter);
        planner = new Planner(predictor);
    }

    void update(KnownDevice stored) {
        KnownDevice known = stored.with(stored.device().under(catalog));
        Device device = known.device();
        if (device.state() != DeviceState.READY) {
            errands.on(device.id()).ifPresent(this::finish);
        }
        if (known.retired()) {
            devices.remove(device.id());
            planner.deviceRemoved(device.id());
            predictor.deviceRemoved(device.id());
            return;
        }
        devices.put(device.id(), known);
        predictor.deviceChanged(device);
        planner.deviceChanged(device);
        if (!knowsCufft && device.gpu() && device.hardware().fftObstacle().isEmpty()) {
            knowsCufft = true;
            TimingsFile.shipped().forEach(predictor::learn);
        }
    }

    public void learn(Measurement measurement) {
        predictor.learn(measurement);
    }

    Predictor predictor() {
        return predictor;
    }

    Errands errands() {
        return errands;
    }

    /** A new job. A board that was rebuilt after its commit knows it already. Returns the nodes that are to probe it. */
    List<String> arrived(Task task) {
        if (queuedByJob.containsKey(task.job()) || !liveOf(task.job()).isEmpty()) {
            return List.of();
        }
        queue(task);
        List<String> nodes = new ArrayList<>();
        for (Probe probe :
                Probe.of(task.demand(), planner.devices(), device -> planner.idle(device), predictor, PROBE_SECONDS)) {
            Errands.Due due = errands.probe(
                    probe, device(probe.device().id()).orElseThrow().nodeId(), task, Dispatcher.now());
            planner.withdrawn(task.id());
            planner.occupied(probe.device().id(), due.expectedSeconds());
            nodes.add(due.nodeId());
        }
        return nodes;
    }

    void calibrate(KnownDevice known) {
        String id = known.device().id();
        errands.on(id).filter(due -> due.waiting() != null).ifPresent(this::finish);
        if (errands.on(id).isEmpty()) {
            planner.occupied(id, errands.calibrate(id, known.nodeId()).expectedSeconds());
        }
    }

    List<Errand> handOutErrands(String nodeId) {
        return errands.handOut(
                nodeId,
                id -> live().stream().noneMatch(attempt -> attempt.deviceId().equals(id)),
                Dispatcher.now());
    }

    /** Frees the errand's device, and after a job's last probe lets it join the queue. */
    void finish(Errands.Due due) {
        errands.remove(due);
        planner.released(due.errand().deviceId());
        Task task = due.waiting();
        if (task != null && !errands.holds(task.job()) && queuedOf(task.job()).contains(task)) {
            planner.arrived(task);
        }
    }

    /** Gives up errands that are overdue, and takes up the fits that are done. Returns whether that calls for a new plan. */
    boolean refresh(Instant now) {
        List<Errands.Due> overdue = errands.all().stream()
                .filter(due -> due.deadline() != null && due.deadline().isBefore(now))
                .toList();
        overdue.forEach(this::finish);
        Predictor.Changes changes = predictor.refresh();
        return !overdue.isEmpty() || changes.all() || !changes.topics().isEmpty();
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

    public Optional<KnownDevice> device(String id) {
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
                .map(known -> errands.on(known.device().id())
                                .filter(due -> due.waiting() == null
                                        && !jobs.containsKey(known.device().id()))
                                .isPresent()
                        ? known.with(known.device().in(DeviceState.CALIBRATING))
                        : known)
                .map(known -> known.info(jobs.get(known.device().id())))
                .sorted(Comparator.comparing(DeviceInfo::node)
                        .thenComparing(DeviceInfo::kind)
                        .thenComparing(DeviceInfo::id))
                .toList();
    }
}
