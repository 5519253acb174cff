package dev.ridge.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ridge.testing.Tasks;
import java.time.Instant;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StreaksTest {
    private final Streaks streaks = new Streaks();
    private Instant now = Tasks.NOON;
    private List<Streaks.Running> running = List.of();

    private Streaks.Verdict fail(String device, String application) {
        Instant start = now;
        now = now.plusSeconds(1);
        return streaks.failed(device, application, start, now, running::stream);
    }

    private List<Boolean> failOften(int times, String device, IntFunction<String> application) {
        return IntStream.range(0, times)
                .mapToObj(i -> fail(device, application.apply(i)).blamed())
                .toList();
    }

    @Test
    void aDeviceIsBlamedWhileTheSameApplicationOutlastsItsFailuresElsewhere() {
        running = List.of(new Streaks.Running("good", "md", now));
        assertThat(failOften(5, "bad", i -> "md")).containsExactly(false, false, false, false, true);
    }

    @Test
    void aUserWhoIsDebuggingBlamesNoDevice() {
        streaks.succeeded("other", "md", now.minusSeconds(60));
        running = List.of(new Streaks.Running("third", "unrelated", now));
        assertThat(failOften(50, "best", i -> "md")).containsOnly(false);
    }

    @Test
    void aSuccessEndsAStreak() {
        running = List.of(new Streaks.Running("good", "md", now));
        failOften(4, "flaky", i -> "md");
        streaks.succeeded("flaky", "md", now);
        assertThat(failOften(4, "flaky", i -> "md")).containsOnly(false);
    }

    @Test
    void manyApplicationsThatFailOnOneDeviceAloneBlameIt() {
        streaks.succeeded("good", "any", now);
        assertThat(failOften(10, "bad", i -> "program-" + i).indexOf(true)).isEqualTo(9);
    }

    @Test
    void twoBadDevicesDoNotClearEachOtherButAFailureOnTheWitnessClearsBoth() {
        running = List.of(new Streaks.Running("good", "md", now), new Streaks.Running("third", "md", now));
        assertThat(failOften(5, "bad", i -> "md")).endsWith(true);
        assertThat(failOften(5, "worse", i -> "md")).endsWith(true);

        assertThat(fail("good", "md").cleared()).containsExactlyInAnyOrder("bad", "worse");
        assertThat(failOften(20, "bad", i -> "md"))
                .as("the application is known to fail by itself")
                .containsOnly(false);
    }
}
