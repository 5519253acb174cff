package dev.ridge.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ridge.testing.Cluster;
import dev.ridge.testing.Program;
import dev.ridge.testing.Visitor;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The dashboard's first page, on a fleet that is too large for the other tests to share. */
class OverviewIT {
    @Test
    void manyNodesGoOnOnASecondPageAndAllAreCounted(@TempDir Path directory) {
        try (Cluster cluster = new Cluster(directory)) {
            cluster.server("--no-agent");
            String sheet = IntStream.rangeClosed(1, 121)
                    .mapToObj(number -> "shelf" + number + ",Tesla K20,2\n")
                    .collect(Collectors.joining("", "host,model,count\n", ""));
            cluster.post("/devices/import", sheet);
            Visitor admin = Visitor.byToken(cluster, cluster.secret("admin.token"));
            Program.eventually(() -> admin.get("/").body().contains("242 imported"));

            assertThat(admin.get("/").body())
                    .contains(">shelf120<", "1 to 120 of 121")
                    .doesNotContain(">shelf121<");
            assertThat(admin.get("/?page=2").body()).contains(">shelf121<").doesNotContain(">shelf120<");
        }
    }
}
