package dev.ridge.model;

import static java.util.Objects.requireNonNullElse;

import dev.ridge.workload.Command;
import dev.ridge.workload.Fft;
import dev.ridge.workload.Workload;
import java.util.List;

/** The part of a job that decides how long it runs. Jobs with equal work share their predictions. */
public sealed interface Work {

    /** A built-in FFT job, whose cost Ridge can reason about. */
    record Transforms(Fft fft) implements Work {}

    /**
     * A user's program, which Ridge can only time.
     *
     * @param named whether the user named the application. Otherwise the name is Ridge's guess, and unlike jobs may
     *     share it.
     */
    record Program(String application, boolean named, double units) implements Work {}

    static Work of(Workload workload, String owner) {
        if (workload instanceof Fft fft) {
            return new Transforms(new Fft(fft.dims(), fft.precision(), fft.kind(), fft.direction(), fft.count(), 0));
        }
        Command command = (Command) workload;
        double units = requireNonNullElse(command.units(), 1.0);
        return command.application() != null
                ? new Program(command.application(), true, units)
                : new Program(owner + "/" + program(command.argv()), false, units);
    }

    /** The script that an interpreter is given, or else the program itself. */
    private static String program(List<String> argv) {
        String path = argv.stream()
                .limit(4)
                .filter(argument -> argument.matches("[^-\\s]\\S{0,200}\\.(py|sh|jl|R|m|pl|lua|jar)"))
                .findFirst()
                .orElse(argv.get(0));
        String name = path.substring(path.lastIndexOf('/') + 1);
        return name.substring(0, Math.min(name.length(), 200));
    }
}
