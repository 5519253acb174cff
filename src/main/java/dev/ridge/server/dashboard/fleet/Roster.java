package dev.ridge.server.dashboard.fleet;

import static java.util.Objects.requireNonNullElse;

import dev.ridge.fleet.DeviceState;
import dev.ridge.formats.Words;
import dev.ridge.server.dashboard.Visit;
import dev.ridge.server.devices.FleetView;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The fleet, narrowed by the words, the node and the state in a page's address.
 *
 * @param known how many devices there are in all, retired ones too
 * @param states what the words and the node leave, by state
 */
public record Roster(int known, List<Listed> devices, List<Share> states) {
    private static final Pattern DIGITS = Pattern.compile("\\d+");
    private static final int PADDED_DIGITS = 12;
    private static final String RETIRED = Words.of(DeviceState.RETIRED);

    /** The devices of one state, and the link that shows just them, or all again. */
    public record Share(String state, long count, String href, boolean current) {}

    /** By node. Retired devices are there only when their state is asked for. */
    public static Roster of(FleetView fleet, Visit visit) {
        List<String> words = List.of(visit.text("q").toLowerCase(Locale.ROOT).split("\\s+", -1));
        String node = visit.text("node");
        String state = visit.text("state");
        List<Listed> found = fleet.entries().stream()
                .map(Listed::new)
                .filter(device -> (node.isEmpty() || device.node().equals(node)) && device.matches(words))
                .toList();
        Map<String, Long> counts = found.stream().collect(Collectors.groupingBy(Listed::state, Collectors.counting()));
        Map<String, String> keys = new HashMap<>();
        return new Roster(
                fleet.entries().size(),
                found.stream()
                        .filter(device -> state.isEmpty()
                                ? !device.state().equals(RETIRED)
                                : device.state().equals(state))
                        .sorted(Comparator.comparing(
                                        (Listed device) -> keys.computeIfAbsent(device.node(), Roster::sortKey))
                                .thenComparing(
                                        device -> device.device().hardware().kind())
                                .thenComparing(device -> requireNonNullElse(
                                        device.device().hardware().mount().pciAddress(), ""))
                                .thenComparingInt(device -> device.id().length())
                                .thenComparing(Listed::id))
                        .toList(),
                Stream.concat(
                                Stream.of(Listed.RUNNING),
                                Stream.of(DeviceState.values()).map(Words::of))
                        .filter(word -> counts.containsKey(word) || word.equals(state))
                        .map(word -> new Share(
                                word,
                                counts.getOrDefault(word, 0L),
                                visit.address()
                                        .narrowed("state", word.equals(state) ? "" : word)
                                        .toString(),
                                word.equals(state)))
                        .toList());
    }

    /** So that node9 comes before node10. */
    static String sortKey(String text) {
        return DIGITS.matcher(text.toLowerCase(Locale.ROOT))
                .replaceAll(digits ->
                        "0".repeat(Math.max(0, PADDED_DIGITS - digits.group().length())) + digits.group());
    }
}
