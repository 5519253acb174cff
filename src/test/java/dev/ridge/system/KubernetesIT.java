package dev.ridge.system;

import dev.ridge.testing.kube.Release;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.io.TempDir;

/** The chart and the executor, on one real control plane. Its servers hold only the chart's service account. */
class KubernetesIT {
    private static Release installed;

    @BeforeAll
    static void install(@TempDir Path directory) throws Exception {
        installed = new Release(
                directory,
                List.of(OnKubernetes.DRA, OnKubernetes.ALIKE, OnKubernetes.UNLIKE),
                Duration.ofSeconds(6),
                true);
        installed.helm("install", "--wait");
        // All but the unlike node's two cards, and three CPUs.
        installed.awaitReady(9);
    }

    @AfterAll
    static void stop() throws Exception {
        if (installed != null) {
            installed.close();
        }
    }

    @Nested
    class Jobs extends PodJobs {
        Jobs() {
            super(installed);
        }
    }

    @Nested
class Fleet extends PodFleet {
Fleet() {
super(installed);
}
}

@Nested
class Faults extends PodFaults {
        Faults() {
            super(installed);
        }
    }

    @Nested
    class Chart extends ChartPromises {
        Chart() {
            super(installed);
        }
    }
}
