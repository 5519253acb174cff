package dev.ridge.fleet.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ridge.fleet.Catalog;
import dev.ridge.testing.StandInNvml;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class IdentityTest {
    private static final String ONE = StandInNvml.uuid(1);
    private static final String TWO = StandInNvml.uuid(2);

    private static Map<Integer, Integer> match(List<Identity> news, Identity... known) {
        return Identity.match(news, List.of(known), Catalog.builtIn());
    }

    @Test
    void theUuidWinsOverTheAddressAndTheAddressOverTheModel() {
        assertThat(match(
                        List.of(
                                new Identity(null, "a", null, "T4"),
                                new Identity(null, "A.lab", "0000:02:00.0", "T4"),
                                new Identity(ONE, "a", "0000:02:00.0", "T4")),
                        new Identity(null, "a", "0000:02:00.0", "Tesla T4"),
                        new Identity(ONE, "b", "0000:09:00.0", "Tesla T4"),
                        new Identity(null, "a", "0000:03:00.0", "Tesla T4")))
                .isEqualTo(Map.of(0, 2, 1, 0, 2, 1));
    }

    @Test
    void cardsThatAreKnownToDifferAreNotPairedByTheirModel() {
        assertThat(match(
                        List.of(
                                new Identity(ONE, "a", null, "T4"),
                                new Identity(null, "a", null, "A10"),
                                new Identity(null, "10.0.0.1", null, "T4")),
                        new Identity(TWO, "a", null, "T4"),
                        new Identity(null, "a", null, "A100"),
                        new Identity(null, "10.0.0.2", null, "T4")))
                .isEmpty();
    }

    @Test
    void aBlankedUuidNamesNoCardAndACutOffNameFitsItsWhole() {
        String blank = "GPU-00000000-0000-0000-0000-000000000000";

        assertThat(match(
                        List.of(
                                new Identity(blank, "b", null, "H100"),
                                new Identity(blank, "a", null, "GeForce GTX 108...")),
                        new Identity(blank, "a", null, "GeForce GTX 1080 Ti")))
                .isEqualTo(Map.of(1, 0));
    }
}
