package dev.ridge.server.alerts;

import dev.ridge.api.Alert;
import dev.ridge.model.Finding;
import dev.ridge.server.devices.Inventory;
import dev.ridge.server.web.Rebuff;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.persistence.EntityManager;
import jakarta.transaction.Transactional;
import jakarta.ws.rs.core.Response;
import java.time.Instant;
import org.jboss.logging.Logger;

/** Raises, clears and lists alerts. */
@ApplicationScoped
@Transactional
public class Alerts {
    private static final Logger LOG = Logger.getLogger(Alerts.class);
    private static final int MAX_LISTED = 1000;

    private final EntityManager entities;
    private final Inventory inventory;

    Alerts(EntityManager entities, Inventory inventory) {
        this.entities = entities;
        this.inventory = inventory;
    }

    /** A finding takes the place of the open alert on the same matter. */
    public void note(Finding finding, Instant now) {
        AlertEntity open = entities.createQuery(
                        "from AlertEntity where deviceId = :device and kind = :kind and subject = :subject and clearedAt is null",
                        AlertEntity.class)
                .setParameter("device", finding.deviceId())
                .setParameter("kind", finding.kind())
                .setParameter("subject", finding.subject())
                .getSingleResultOrNull();
        if (open != null && open.message.equals(finding.message())) {
            return;
        }
        if (open != null) {
            open.clear(now);
            entities.flush();
        }
        if (finding.message() != null) {
            entities.persist(new AlertEntity(finding, finding.message(), now));
            LOG.warn(inventory.name(finding.deviceId()).label() + ": " + finding.message());
        }
    }

    public long open() {
        return entities.createQuery("select count(*) from AlertEntity where clearedAt is null", Long.class)
                .getSingleResult();
    }

    Alert.AlertList list(boolean all) {
        return new Alert.AlertList(entities
                .createQuery(
                        "from AlertEntity " + (all ? "" : "where clearedAt is null ") + "order by id desc",
                        AlertEntity.class)
                .setMaxResults(MAX_LISTED)
                .getResultList()
                .stream()
                .map(this::view)
                .toList());
    }

    Alert clear(long id, Instant now) {
        AlertEntity alert = entities.find(AlertEntity.class, id);
        if (alert == null) {
            throw new Rebuff(Response.Status.NOT_FOUND, "There is no alert " + id + ".");
        }
        alert.clear(now);
        return view(alert);
    }

    private Alert view(AlertEntity alert) {
        return new Alert(
                alert.id,
                inventory.name(alert.deviceId),
                alert.kind,
                alert.subject,
                alert.message,
                alert.raisedAt,
                alert.clearedAt);
    }
}
