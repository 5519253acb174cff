package dev.ridge.server.devices;

import dev.ridge.api.NodeReport;
import dev.ridge.fleet.Host;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A machine with an agent. Its id lives in the agent's data directory, and its name may change. */
@Entity
@Table(name = "nodes")
class NodeEntity {
    @Id
    private String id;

    private String name;
    private @Nullable Long cpus;
    private @Nullable Long memoryMib;
    private String[] labels;

    protected NodeEntity() {}

    NodeEntity(String id, NodeReport report) {
        this.id = id;
        name = report.name();
        cpus = report.cpus();
        memoryMib = report.memoryMib();
        labels = report.labels().toArray(String[]::new);
    }

    Host host() {
        return new Host(id, name, cpus, memoryMib, List.of(labels));
    }
}
