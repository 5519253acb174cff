package dev.ridge.server.jobs;

import dev.ridge.server.dispatch.Dispatcher;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Something that a webhook has yet to be told: that a job has ended, or else a {@code body} for an {@code address}. */
@Entity
@Table(name = "webhooks")
class WebhookEntity {
    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    long id;

    @Nullable
    Long jobId;

    @Nullable
    String address;

    @Nullable
    String body;

    Instant dueAt = Dispatcher.now();
    int tries;

    protected WebhookEntity() {}

    WebhookEntity(long jobId) {
        this.jobId = jobId;
    }

    WebhookEntity(String address, String body) {
        this.address = address;
        this.body = body;
    }

    /** After 1, 4, 16 seconds and so on. */
    void postpone() {
        dueAt = Dispatcher.now().plusSeconds(1L << (2 * tries++));
    }
}
