package dev.ridge.testing.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ridge.testing.Shell;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarSource;
import io.fabric8.kubernetes.api.model.KeyToPath;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A pod's files, variables and command, from its spec. A directory stands for the container's root, so the paths of its
 * mounts under {@code /ridge} and of its termination message are the only words that are changed.
 */
final class Sandbox {
    private final KubernetesClient admin;
    private final Pod pod;
    private final Container container;
    private final Path root;
    private final String address;

    Sandbox(KubernetesClient admin, Pod pod, Path root, String address) {
        this.admin = admin;
        this.pod = pod;
        this.root = root;
        this.address = address;
        container = pod.getSpec().getContainers().get(0);
    }

    /** Returns false while a Secret is missing. Each volume claim is a directory in {@code volumes}. */
    boolean mount(Path volumes) throws IOException {
        for (VolumeMount mount : container.getVolumeMounts()) {
            Volume volume = pod.getSpec().getVolumes().stream()
                    .filter(each -> each.getName().equals(mount.getName()))
                    .findFirst()
                    .orElseThrow();
            Path place = local(mount.getMountPath());
            Files.createDirectories(place.getParent());
            Map<String, String> files = files(volume);
            if (files == null) {
                return false;
            }
            if (volume.getPersistentVolumeClaim() != null) {
                Files.createSymbolicLink(
                        place,
                        open(Files.createDirectories(volumes.resolve(
                                volume.getPersistentVolumeClaim().getClaimName()))));
            } else if (mount.getSubPath() != null) {
                Files.writeString(place, files.get(mount.getSubPath()));
            } else {
                Files.createDirectories(place);
                for (Map.Entry<String, String> file : files.entrySet()) {
                    Files.writeString(place.resolve(file.getKey()), file.getValue());
                }
                Files.setPosixFilePermissions(
                        place,
                        PosixFilePermissions.fromString(volume.getEmptyDir() == null ? "rwxr-xr-x" : "rwxrwxrwx"));
            }
        }
        Files.createDirectories(message().getParent());
        open(Files.writeString(message(), ""));
        return true;
    }

    /** The variables that lead a client to the API server, if the pod gets its service account's token. */
    Map<String, String> serviceAccount(int apiPort, Path certificate) throws IOException {
        if (Boolean.FALSE.equals(pod.getSpec().getAutomountServiceAccountToken())) {
            return Map.of();
        }
        String token = admin.serviceAccounts()
                .inNamespace(pod.getMetadata().getNamespace())
                .withName(pod.getSpec().getServiceAccountName())
                .tokenRequest()
                .getStatus()
                .getToken();
        return Map.of(
                "KUBERNETES_SERVICE_HOST", "127.0.0.1",
                "KUBERNETES_SERVICE_PORT", Integer.toString(apiPort),
                "KUBERNETES_AUTH_TRYKUBECONFIG", "false",
                "KUBERNETES_AUTH_SERVICEACCOUNT_TOKEN",
                        Files.writeString(root.resolve("token"), token).toString(),
                "KUBERNETES_CERTS_CA_FILE",
                        Files.writeString(root.resolve("ca.crt"), Files.readString(certificate))
                                .toString());
    }

    /** {@code beneath} holds the variables of the image and the runtime. */
    ProcessBuilder command(Map<String, String> beneath) {
        Map<String, String> own = new HashMap<>();
        for (EnvVar variable : container.getEnv()) {
            own.put(
                    variable.getName(),
                    variable.getValueFrom() == null
                            ? expand(variable.getValue(), own)
                            : value(variable.getValueFrom()));
        }
        List<String> words = new ArrayList<>(List.of("setsid"));
        words.addAll(Shell.as(pod.getSpec().getSecurityContext().getRunAsUser()));
        Stream.concat(container.getCommand().stream(), container.getArgs().stream())
                .forEach(word -> words.add(expand(word, own)));
        ProcessBuilder command =
                new ProcessBuilder(words).directory(root.toFile()).redirectErrorStream(true);
        command.environment().clear();
        command.environment().putAll(beneath);
        command.environment().putAll(own);
        return command;
    }

    Path message() {
        return local(container.getTerminationMessagePath());
    }

    private @Nullable Map<String, String> files(Volume volume) {
        if (volume.getConfigMap() != null) {
            return admin.configMaps()
                    .inNamespace(pod.getMetadata().getNamespace())
                    .withName(volume.getConfigMap().getName())
                    .require()
                    .getData();
        }
        if (volume.getSecret() == null) {
            return Map.of();
        }
        Map<String, String> data = secret(volume.getSecret().getSecretName());
        return data == null || volume.getSecret().getItems().isEmpty()
                ? data
                : volume.getSecret().getItems().stream()
                        .collect(Collectors.toMap(KeyToPath::getPath, item -> data.get(item.getKey())));
    }

    private @Nullable Map<String, String> secret(String name) {
        Secret secret = admin.secrets()
                .inNamespace(pod.getMetadata().getNamespace())
                .withName(name)
                .get();
        return secret == null ? null : decoded(secret);
    }

    static Map<String, String> decoded(Secret secret) {
        return secret.getData().entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey,
                        entry -> new String(Base64.getDecoder().decode(entry.getValue()), UTF_8)));
    }

    private String value(EnvVarSource source) {
        if (source.getSecretKeyRef() != null) {
            return secret(source.getSecretKeyRef().getName())
                    .get(source.getSecretKeyRef().getKey());
        }
        if (source.getFieldRef() != null) {
            return Map.of(
                            "status.podIP",
                            address,
                            "spec.nodeName",
                            pod.getSpec().getNodeName())
                    .get(source.getFieldRef().getFieldPath());
        }
        return admin.nodes()
                .withName(pod.getSpec().getNodeName())
                .require()
                .getStatus()
                .getAllocatable()
                .get(source.getResourceFieldRef().getResource().replace("limits.", ""))
                .getNumericalAmount()
                .divideToIntegralValue(source.getResourceFieldRef().getDivisor().getNumericalAmount())
                .toBigInteger()
                .toString();
    }

    private String expand(String word, Map<String, String> variables) {
        String placed = word.replaceFirst(
                "(?<=^|=)(/ridge/|" + container.getTerminationMessagePath() + ")",
                Matcher.quoteReplacement(root.toString()) + "$1");
        return Pattern.compile("\\$\\((\\w+)\\)")
                .matcher(placed)
                .replaceAll(found -> Matcher.quoteReplacement(variables.getOrDefault(found.group(1), found.group())));
    }

    private Path local(String path) {
        return root.resolve(path.substring(1));
    }

    private static Path open(Path file) throws IOException {
        return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxrwxrwx"));
    }
}
