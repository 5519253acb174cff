package dev.ridge.server.alerts;

import static java.util.Objects.requireNonNullElse;

import dev.ridge.model.Finding;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** An alert. Of one device, kind and subject, one at a time is open. */
@Entity
@Table(name = "alerts")
class AlertEntity {
    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    long id;

    String deviceId;

    @Enumerated(EnumType.STRING)
    Finding.Kind kind;

    String subject;
    String message;
    Instant raisedAt;

    @Nullable
    Instant clearedAt;

    protected AlertEntity() {}

    AlertEntity(Finding finding, String message, Instant now) {
        deviceId = finding.deviceId();
        kind = finding.kind();
        subject = finding.subject();
        this.message = message;
        raisedAt = now;
    }

    void clear(Instant now) {
        clearedAt = requireNonNullElse(clearedAt, now);
    }
}
