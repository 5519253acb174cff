package dev.ridge.server.devices;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

/** A machine with an agent. Its id lives in the agent's data directory, and its name may change. */
@Entity
@Table(name = "nodes")
class NodeEntity {
    @Id
    private String id;

    private String name;

    protected NodeEntity() {}

    NodeEntity(String id, String name) {
        this.id = id;
        this.name = name;
    }

    String id() {
        return id;
    }

    String name() {
        return name;
    }
}
