package dev.ridge.server.dashboard.timeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** How bars share a device's row. */
class BarTest {
    private static Bar bar(double left, double right, String kind) {
        return new Bar(left, right, kind, 1, "", "", 1);
    }

    @Test
    void jobsTooShortToTellApartBecomeOneBarButAFailureAmongThemStays() {
        List<Bar> bars = IntStream.range(0, 1000)
                .mapToObj(i -> bar(i / 1000.0, (i + 1) / 1000.0, i == 600 ? "failed" : "succeeded"))
                .toList();

        assertThat(Bar.lanes(bars).get(0)).extracting(Bar::jobs).containsExactly(600, 1, 399);
    }

    @Test
    void jobsThatOverlapGetLanesAndThoseOutsideTheWindowNone() {
        assertThat(Bar.lanes(List.of(
                        bar(-2, -1, "failed"),
                        bar(-0.5, 0.5, "running"),
                        bar(0.2, 0.4, "running"),
                        bar(0.5, 3, "planned"))))
                .map(List::size)
                .containsExactly(2, 1);
    }
}
