package dev.ridge.fleet;

import static java.util.Objects.requireNonNull;

import dev.ridge.formats.Csv;
import dev.ridge.formats.TextFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The cards whose data sheets Ridge knows. */
public final class Catalog {
    private static final Catalog BUILT_IN = load();

    private final List<Card> cards;

    private Catalog(List<Card> cards) {
        this.cards = cards;
    }

    public static Catalog builtIn() {
        return BUILT_IN;
    }

    public List<Card> cards() {
        return cards;
    }

    /**
     * The card that a driver or a person means by {@code model}. Among variants it takes the one nearest in memory,
     * and then the one listed first.
     */
    public Optional<Card> find(String model, @Nullable Long memoryMib) {
        Comparator<Card> nearest = Comparator.comparingDouble(
                card -> memoryMib == null ? 0 : Math.abs(Math.log((double) card.memoryMib() / memoryMib)));
        return named(name -> ModelNames.same(model, name))
                .min(nearest)
                .or(() -> named(name -> ModelNames.matches(model, name)).min(nearest))
                .or(() -> named(name -> ModelNames.matches(name, model)).min(nearest));
    }

    public Optional<String> suggest(String model) {
        return ModelNames.suggest(
                model, cards.stream().flatMap(card -> card.names().stream()).toList());
    }

    private Stream<Card> named(Predicate<String> test) {
        return cards.stream().filter(card -> card.names().stream().anyMatch(test));
    }

    private static Catalog load() {
        try (InputStream in = requireNonNull(Catalog.class.getResourceAsStream("cards.csv"))) {
            return new Catalog(Csv.read("cards.csv", TextFile.read(in, "cards.csv"), "names", "sms").stream()
                    .map(Catalog::card)
                    .toList());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Card card(Csv.Row row) {
        return new Card(
                List.of(row.text("names").split("/", -1)),
                row.value("compute_capability", ComputeCapability::parse),
                row.value("sms", Integer::valueOf),
                row.value("memory_mib", Long::valueOf),
                row.value("bandwidth_gbs", Double::valueOf),
                row.value("fp32_gflops", Double::valueOf),
                row.optional("fp64_ratio", Integer::valueOf).orElse(null),
                row.text("ecc").equals("on"));
    }
}
