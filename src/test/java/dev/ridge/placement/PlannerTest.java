package dev.ridge.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.ridge.fleet.Device;
import dev.ridge.fleet.DeviceState;
import dev.ridge.model.Measurement;
import dev.ridge.model.Predictor;
import dev.ridge.model.Work;
import dev.ridge.testing.Devices;
import dev.ridge.workload.Fft;
import dev.ridge.workload.JobSpec;
import dev.ridge.workload.Precision;
import dev.ridge.workload.Requirements;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlannerTest {
    private static final Instant NOON = Instant.parse("2026-01-01T12:00:00Z");
    private static final Device FAST = Devices.gpu("fast", "Tesla V100");
    private static final Device SLOW = Devices.gpu("slow", "Tesla K80");

    private final Predictor predictor = new Predictor();
    private final Planner planner = new Planner(predictor);

    @BeforeEach
    void aUnitTakesOneSecondOnTheFastCardAndFourOnTheSlow() {
        List.of(FAST, SLOW).forEach(planner::deviceChanged);
        predictor.learn(Measurement.ProgramRun.of(new Work.Program("md", true, 1, 1), FAST, 1, null));
        predictor.learn(Measurement.ProgramRun.of(new Work.Program("md", true, 1, 1), SLOW, 4, null));
    }

    private static Task task(long id, String application, double units) {
        return new Task(id, id, 0, new Demand(new Work.Program(application, true, units, 1), Requirements.NONE, null));
    }

    private Map<Long, String> starts(Instant now) {
        return planner.plan(now).starts().stream()
                .collect(Collectors.toMap(
                        start -> start.task().id(),
                        start -> start.offer().device().id()));
    }

    @Test
    void aJobWaitsForTheFasterDeviceOnlyIfThatEndsItSooner() {
        planner.started(task(1, "md", 100), "fast", NOON);
        planner.arrived(task(2, "md", 50));
        planner.arrived(task(3, "md", 10));

        assertThat(starts(NOON)).isEqualTo(Map.of(3L, "slow"));
        assertThat(planner.explain(task(2, "md", 50), NOON).offers())
                .extracting(offer -> offer.device().id(), offer -> (double) Math.round(offer.waitSeconds()), offer ->
                        (double) Math.round(offer.finishSeconds()))
                .containsExactly(tuple("fast", 100.0, 150.0), tuple("slow", 0.0, 200.0));
    }

    @Test
    void theJobsAheadCountAsWait() {
        LongStream.rangeClosed(1, 6).forEach(id -> planner.arrived(task(id, "md", 10)));

        assertThat(starts(NOON)).containsEntry(1L, "fast").containsValue("slow").doesNotContainKeys(2L, 3L);
    }

    @Test
    void nobodyWaitsForEverOnAJobThatIsOverdue() {
        planner.started(task(1, "md", 10), "fast", NOON);
        planner.arrived(task(2, "md", 10));

        assertThat(planner.plan(NOON).idlesDevice()).isTrue();
        assertThat(starts(NOON.plusSeconds(20))).isEmpty();
        assertThat(starts(NOON.plusSeconds(45))).isEqualTo(Map.of(2L, "slow"));
    }

    @Test
    void priorityGoesBeforeAge() {
        planner.deviceRemoved("slow");
        planner.arrived(task(1, "md", 1));
        planner.arrived(new Task(2, 2, 1, task(2, "md", 1).demand()));

        assertThat(starts(NOON)).isEqualTo(Map.of(2L, "fast"));
    }

    @Test
    void anApplicationIsTriedOnceOnEachModel() {
        planner.deviceChanged(Devices.gpu("slow2", SLOW.model()));
        predictor.learn(Measurement.ProgramRun.of(new Work.Program("new", true, 1, 1), FAST, 1, null));
        planner.arrived(task(1, "new", 10));
        planner.arrived(task(2, "new", 10));

        assertThat(planner.plan(NOON).starts())
                .extracting(
                        start -> start.offer().device().model(),
                        start -> start.explanation().choice().rule())
                .containsExactly(
                        tuple(FAST.model(), Choice.Rule.EARLIEST_FINISH), tuple(SLOW.model(), Choice.Rule.TRIAL));
    }

    @Test
    void aModelOnWhichAnApplicationKeepsFailingIsAvoidedUntilThatIsForgiven() {
        Runnable success =
                () -> predictor.learn(Measurement.ProgramRun.of(new Work.Program("picky", true, 1, 1), SLOW, 1, null));
        Runnable failure = () -> predictor.learn(new Measurement.ProgramFailure("picky", FAST.model(), 0));
        Supplier<Choice> choice =
                () -> planner.explain(task(1, "picky", 1), NOON).choice();
        List.of(failure, failure, success).forEach(Runnable::run);
        assertThat(choice.get().rule())
                .as("the early failures may have been the program's own")
                .isEqualTo(Choice.Rule.TRIAL);

        failure.run();
        assertThat(choice.get().rule()).isEqualTo(Choice.Rule.PROVEN);
        assertThat(choice.get().offer().device()).isEqualTo(SLOW);

        Collections.nCopies(32, success).forEach(Runnable::run);
        assertThat(choice.get().offer().device()).isEqualTo(FAST);
    }

    @Test
    void aJobAvoidsADeviceThatIsTooSlowForItsTimeLimit() {
        planner.started(task(1, "md", 1000), "fast", NOON);
        Task limited = new Task(2, 2, 0, new Demand(task(2, "md", 10).demand().work(), Requirements.NONE, 20L));

        assertThat(planner.explain(limited, NOON).choice().rule()).isEqualTo(Choice.Rule.WITHIN_LIMIT);
    }

    @Test
    void aLongFftWaitsForAGpuThatIsCalibratingButNotForOneThatIsOffline() {
        planner.deviceRemoved("slow");
        planner.deviceChanged(Devices.cpu("cpu"));
        planner.deviceChanged(FAST.in(DeviceState.CALIBRATING));
        planner.arrived(new Task(
                1,
                1,
                0,
                Demand.of(
                        JobSpec.of(
                                null,
                                Fft.of(Precision.FP64, Fft.Kind.C2C, 256L, 256L).times(1_000_000)),
                        "owner")));
        assertThat(starts(NOON)).isEmpty();

        planner.deviceChanged(FAST.in(DeviceState.OFFLINE));
        assertThat(starts(NOON)).isEqualTo(Map.of(1L, "cpu"));
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8})
    void anyQueueDrainsWithEachTaskOnceOnAFreeDeviceThatSuitsIt(long seed) {
        Random random = new Random(seed);
        List<String> models = List.of("Tesla V100", "Tesla K80", "GeForce GTX 1080", "Tesla T4");
        IntStream.range(0, 6).forEach(i -> planner.deviceChanged(Devices.gpu("gpu" + i, models.get(i % 4))));
        Map<String, Instant> busyUntil = new HashMap<>();
        Set<Long> started = new HashSet<>();
        for (int second = 0; started.size() < 200; second++) {
            assertThat(second).isLessThan(5000);
            Instant now = NOON.plusSeconds(second);
            if (second < 200) {
                Requirements requires = new Requirements(
                        null,
                        null,
                        null,
                        random.nextInt(3) == 0,
                        null,
                        random.nextInt(5) == 0 ? List.of("T4") : List.of(),
                        List.of());
                planner.arrived(new Task(
                        second,
                        second,
                        random.nextInt(3),
                        new Demand(
                                new Work.Program("app" + random.nextInt(4), true, 1 + random.nextInt(9), 1),
                                requires,
                                null)));
            }
            busyUntil.entrySet().stream()
                    .filter(busy -> !busy.getValue().isAfter(now))
                    .map(Map.Entry::getKey)
                    .toList()
                    .forEach(id -> {
                        busyUntil.remove(id);
                        planner.freed(id);
                    });
            for (Plan.Start start : planner.plan(now).starts()) {
                Device device = start.offer().device();
                Work.Program work = (Work.Program) start.task().demand().work();
                long seconds = 1 + random.nextInt(20);
                assertThat(started.add(start.task().id())).isTrue();
                assertThat(busyUntil.put(device.id(), now.plusSeconds(seconds))).isNull();
                assertThat(start.task().demand().requires().models()).allMatch(device.model()::contains);
                assertThat(start.task().demand().requires().ecc()
                                && device.model().contains("GeForce"))
                        .isFalse();
                planner.started(start.task(), device.id(), now);
                predictor.learn(Measurement.ProgramRun.of(
                        new Work.Program(work.application(), true, work.units(), 1), device, seconds, null));
            }
        }
    }
}
