package dev.ridge.server.jobs;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;

/** A job that has ended, and whose webhook has yet to be told. */
@Entity
@Table(name = "webhooks")
class WebhookEntity {
    @Id
    long jobId;

    Instant dueAt;
    int tries;

    protected WebhookEntity() {}

    WebhookEntity(long jobId, Instant dueAt, int tries) {
        this.jobId = jobId;
        this.dueAt = dueAt;
        this.tries = tries;
    }
}
