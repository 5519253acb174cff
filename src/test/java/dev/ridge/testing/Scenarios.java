package dev.ridge.testing;

import dev.ridge.capacity.Arrival;
import dev.ridge.capacity.Scenario;
import dev.ridge.capacity.ScenarioFiles;
import dev.ridge.fleet.Catalog;
import dev.ridge.fleet.Device;
import dev.ridge.formats.Csv;
import dev.ridge.formats.Numbers;
import dev.ridge.formats.TextFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** The reference scenarios for placement, and the scores of other policies on them. */
public final class Scenarios {
    private Scenarios() {}

    public static Scenario reference(String name) {
        return ScenarioFiles.read(file("fleet"), file("speeds"), file(name), Catalog.builtIn(), note -> {});
    }

    /** Jobs of seconds each, on four V100s and four K80s. */
    public static Scenario live() {
        Scenario all = reference("live");
        List<Device> fleet = Stream.of("Tesla V100", "Tesla K80")
                .flatMap(model -> all.fleet().stream()
                        .filter(device -> device.model().equals(model))
                        .limit(4))
                .toList();
        return new Scenario(fleet, all.speeds(), all.jobs(), all.catalog());
    }

    /** Jobs drawn from a scenario's own, which arrive at random at its rate. */
    public static Scenario redrawn(Scenario scenario, int count, Random random) {
        List<Arrival> pool = scenario.jobs();
        double gap = pool.get(pool.size() - 1).arrivalSeconds() / pool.size();
        List<Arrival> jobs = new ArrayList<>();
        for (double now = 0; jobs.size() < count; now += gap * random.nextExponential()) {
            Arrival like = pool.get(random.nextInt(pool.size()));
            jobs.add(new Arrival("" + jobs.size(), now, like.work(), like.requires(), "", 0, null, null, false));
        }
        return new Scenario(scenario.fleet(), scenario.speeds(), jobs, scenario.catalog());
    }

    public static double score(String scenario, String reference, String column) {
        return Csv.read("reference.csv", TextFile.read(file("reference")), column).stream()
                .filter(row -> row.text("jobs").equals(scenario)
                        && row.text("reference").equals(reference))
                .findFirst()
                .orElseThrow()
                .value(column, Numbers::real);
    }

    private static Path file(String name) {
        return ReferenceData.file("placement/" + name + ".csv");
    }
}
