package dev.ridge.server.models;

import dev.ridge.api.Computed;
import dev.ridge.api.Outcome;
import dev.ridge.fleet.Device;
import dev.ridge.model.Measurement;
import dev.ridge.model.Sample;
import dev.ridge.model.Strength;
import dev.ridge.model.Timing;
import dev.ridge.model.Work;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.persistence.EntityManager;
import jakarta.transaction.Transactional;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Every measurement is kept, and the models are built afresh from the latest at each start. */
@ApplicationScoped
@Transactional
public class Measurements {
    /** A shorter run is all noise, and one of no time at all would make its device look infinitely fast. */
    private static final double LEAST_SECONDS = 0.001;

    private final EntityManager entities;

    Measurements(EntityManager entities) {
        this.entities = entities;
    }

    /** Stores what an attempt's end teaches, if anything. */
    public Optional<Measurement> record(long attemptId, Work work, Device device, Outcome outcome) {
        Optional<Measurement> lesson = Optional.ofNullable(lesson(work, device, outcome));
        lesson.ifPresent(measurement -> entities.persist(new MeasurementEntity(attemptId, measurement)));
        return lesson;
    }

    /** As many of each series as the models remember, oldest first. */
    public List<Measurement> recent() {
        String latest = """
                select id from (
                    select m.id as id, row_number() over (partition by m.series order by m.id desc) as age
                    from MeasurementEntity m)
                where age <= :remembered""";
        return entities.createQuery(
                        "select body from MeasurementEntity where id in (" + latest + ") order by id",
                        Measurement.class)
                .setParameter("remembered", Measurement.REMEMBERED)
                .getResultList();
    }

    private static @Nullable Measurement lesson(Work work, Device device, Outcome outcome) {
        if (work instanceof Work.Program program) {
            return switch (outcome.ending()) {
                case SUCCEEDED ->
                    new Measurement.ProgramRun(
                            program.application(),
                            device.model(),
                            Strength.of(device).overall(),
                            program.units(),
                            Math.max(LEAST_SECONDS, outcome.seconds()));
                case FAILED -> new Measurement.ProgramFailure(program.application(), device.model(), 0);
                case TIMED_OUT ->
                    new Measurement.ProgramFailure(
                            program.application(), device.model(), outcome.seconds() / program.units());
                case CANCELLED, LOST -> null;
            };
        }
        Computed result = outcome.computed();
        if (result == null) {
            return null;
        }
        Timing timing = outcome.coldStart() ? result.timing() : result.timing().within(outcome.seconds());
        return new Measurement.KernelRun(device.id(), new Sample(((Work.Kernel) work).workload(), timing));
    }
}
