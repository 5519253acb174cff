package dev.ridge.testing.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ridge.formats.Words;
import dev.ridge.host.Threads;
import dev.ridge.testing.Program;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One pod's life as a local process group, with the status that a kubelet would give it. */
public final class LocalPod {
    private static final Duration GLANCE = Duration.ofMillis(100);

    final PodOutput output = new PodOutput();

    private final Kubelet kubelet;
    private final KubernetesClient admin;
    private final Pod pod;
    private final Container container;
    private final String address;
    private final Sandbox sandbox;
    private final CompletableFuture<Long> deletion = new CompletableFuture<>();
    private volatile CompletableFuture<Void> backOff = CompletableFuture.completedFuture(null);
    private volatile @Nullable Process process;
    private volatile boolean starved;
    private volatile boolean ready;

    LocalPod(Kubelet kubelet, KubernetesClient admin, Pod pod, Path root, String address) {
        this.kubelet = kubelet;
        this.admin = admin;
        this.pod = pod;
        this.address = address;
        container = pod.getSpec().getContainers().get(0);
        sandbox = new Sandbox(admin, pod, root, address);
    }

    public Pod pod() {
        return pod;
    }

    public String address() {
        return address;
    }

    public boolean ready() {
        return ready;
    }

    public String log() {
        return output.text();
    }

    /** As the kernel ends a container that has outgrown its limit. */
    public void starve() {
        starved = true;
        signal("KILL", "-");
    }

    /** Kills a container, which does not start again before {@link #revive}. */
    public void crash() {
        backOff = new CompletableFuture<>();
        ready = false;
        kill();
    }

    public void revive() {
        backOff.complete(null);
    }

    /** Empty if nothing answers. */
    public Optional<String> get(String path) {
        try (InputStream body = URI.create(
                        "http://" + address + ":" + container.getPorts().get(0).getContainerPort() + path)
                .toURL()
                .openStream()) {
            return Optional.of(new String(body.readAllBytes(), UTF_8));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    void deleted(long graceSeconds) {
        if (deletion.complete(graceSeconds)) {
            ready = false;
            backOff.complete(null);
            signal("TERM", "");
            CompletableFuture.delayedExecutor(graceSeconds, TimeUnit.SECONDS).execute(() -> signal("KILL", "-"));
        }
    }

    /** Returns once the pod has been deleted. */
    void live() throws IOException {
        Optional<Map<String, String>> image = kubelet.image(container.getImage());
        if (image.isEmpty()) {
            report(
                    "Pending",
                    new ContainerStateBuilder()
                            .withNewWaiting("manifest unknown", "ErrImagePull")
                            .build());
            deletion.join();
        }
        while (!deletion.isDone() && !sandbox.mount(kubelet.volumes())) {
            Threads.sleep(GLANCE);
        }
        if (deletion.isDone()) {
            report(
                    "Failed",
                    new ContainerStateBuilder()
                            .withNewTerminated()
                            .withReason("ContainerStatusUnknown")
                            .withExitCode(137)
                            .endTerminated()
                            .build());
        } else {
            Map<String, String> beneath = new HashMap<>(image.orElseThrow());
            beneath.putAll(kubelet.devices(pod));
            beneath.putAll(sandbox.serviceAccount(kubelet.apiPort(), kubelet.certificate()));
            do {
                run(sandbox.command(beneath));
                backOff.join();
            } while (restarts() && !kubelet.closed());
        }
        output.complete();
        deletion.join();
        admin.resource(pod).withGracePeriod(0).delete();
    }

    void kill() {
        signal("KILL", "-");
        Optional.ofNullable(process).ifPresent(running -> running.onExit().join());
    }

    private void run(ProcessBuilder command) throws IOException {
        String startedAt = now();
        Process running = command.start();
        process = running;
        if (deletion.isDone()) {
            signal("KILL", "-");
        }
        CompletableFuture<Void> recorded =
                CompletableFuture.runAsync(() -> record(running), task -> Threads.start("output", task));
        ContainerState state =
                new ContainerStateBuilder().withNewRunning(startedAt).build();
        ready = container.getReadinessProbe() == null;
        report("Running", state);
        while (!ready && running.isAlive()) {
            Threads.sleep(GLANCE);
            if (Stream.of(container.getStartupProbe(), container.getLivenessProbe(), container.getReadinessProbe())
                    .allMatch(probe -> get(probe.getHttpGet().getPath()).isPresent())) {
                ready = true;
                report("Running", state);
            }
        }
        int status = running.onExit().join().exitValue();
        ready = false;
        recorded.join();
        String message = Files.readString(sandbox.message());
        report(
                restarts() ? "Running" : status == 0 ? "Succeeded" : "Failed",
                new ContainerStateBuilder()
                        .withNewTerminated()
                        .withExitCode(status)
                        .withReason(starved ? "OOMKilled" : status == 0 ? "Completed" : "Error")
                        .withStartedAt(startedAt)
                        .withFinishedAt(now())
                        .withMessage(
                                message.isEmpty()
                                                && status != 0
                                                && container
                                                        .getTerminationMessagePolicy()
                                                        .equals("FallbackToLogsOnError")
                                        ? Words.cut(log(), 2000)
                                        : message)
                        .endTerminated()
                        .build());
        if (restarts() && backOff.isDone()) {
            Threads.sleep(Duration.ofSeconds(1));
        }
    }

    private void record(Process running) {
        try {
            output.record(running.getInputStream());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private boolean restarts() {
        return pod.getSpec().getRestartPolicy().equals("Always") && !deletion.isDone();
    }

    private void report(String phase, ContainerState state) {
        Pod status = new PodBuilder()
                .withNewStatus()
                .withPhase(phase)
                .withPodIP(address)
                .addNewCondition()
                .withType("Ready")
                .withStatus(ready ? "True" : "False")
                .withLastTransitionTime(now())
                .endCondition()
                .addNewContainerStatus()
                .withName(container.getName())
                .withImage(container.getImage())
                .withReady(ready)
                .withState(state)
                .endContainerStatus()
                .endStatus()
                .build();
        try {
            admin.resource(pod)
                    .subresource("status")
                    .patch(
                            PatchContext.of(PatchType.STRATEGIC_MERGE),
                            admin.getKubernetesSerialization().asJson(status));
        } catch (KubernetesClientException e) {
            if (e.getCode() != HttpURLConnection.HTTP_NOT_FOUND) {
                throw e;
            }
        }
    }

    /** With {@code group} as "-", to all of the container's processes. */
    private void signal(String name, String group) {
        Process running = process;
        if (running != null && running.isAlive()) {
            Program.tool("sh", "-c", "kill -" + name + " " + group + running.pid());
        }
    }

    private static String now() {
        return Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    }
}
