package dev.ridge.server.models;

import dev.ridge.model.Measurement;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import org.hibernate.annotations.Immutable;
import org.hibernate.annotations.JdbcTypeCode;
import org.hibernate.type.SqlTypes;

/** What one attempt taught. */
@Entity
@Immutable
@Table(name = "measurements")
class MeasurementEntity {
    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    long id;

    long attemptId;
    String series;

    @JdbcTypeCode(SqlTypes.JSON)
    Measurement body;

    protected MeasurementEntity() {}

    MeasurementEntity(long attemptId, Measurement body) {
        this.attemptId = attemptId;
        this.series = body.series();
        this.body = body;
    }
}
