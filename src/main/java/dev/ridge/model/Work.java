package dev.ridge.model;

import static java.util.Objects.requireNonNullElse;

import dev.ridge.formats.Words;
import dev.ridge.workload.BuiltIn;
import dev.ridge.workload.Command;
import dev.ridge.workload.Workload;
import java.util.List;

/** The part of a job that decides how long it runs. Jobs with equal work share their predictions. */
public sealed interface Work {

    /** A built-in job, whose cost Ridge can reason about. */
    record Kernel(BuiltIn workload) implements Work {
        @Override
        public String topic() {
            return workload.type();
        }
    }

    /**
     * A user's program, which Ridge can only time.
     *
     * @param named whether the user named the application. Otherwise the name is Ridge's guess, and unlike jobs may
     *     share it.
     */
    record Program(String application, boolean named, double units, int gpus) implements Work {
        @Override
        public String topic() {
            return application;
        }
    }

    /** The type of workload or the application: what a finished job teaches about. */
    String topic();

    /** The same work on this many GPUs. A built-in workload takes one. */
    default Work on(int gpus) {
        return this instanceof Program program && program.gpus() != gpus
                ? new Program(program.application(), program.named(), program.units(), gpus)
                : this;
    }

    static Work of(Workload workload, String owner) {
        if (workload instanceof BuiltIn builtIn) {
            return new Kernel(builtIn);
        }
        Command command = (Command) workload;
        double units = requireNonNullElse(command.units(), 1.0);
        return command.application() != null
                ? new Program(command.application(), true, units, 1)
                : new Program(
                        owner + "/"
                                + (command.script() != null
                                        ? Words.cut(command.argv().get(0), 200)
                                        : program(command.argv())),
                        false,
                        units,
                        1);
    }

    /** The script or the text that an interpreter is given, or else the program itself. */
    private static String program(List<String> argv) {
        if (argv.size() > 2
                && argv.get(1).matches("-l?c")
                && argv.get(0).matches("(.*/)?((a|ba|c|da|fi|k|tc|z)?sh|(i?python|pypy)[\\d.]*)")) {
            return "inline-" + Integer.toHexString(argv.get(2).hashCode());
        }
        if (argv.size() > 2
                && argv.get(0).matches(".*python[\\d.]*")
                && argv.get(1).equals("-m")) {
            return Words.cut(argv.get(2), 200);
        }
        String path = argv.stream()
                .limit(4)
                .filter(argument -> argument.matches("[^-\\s]\\S{0,200}\\.(py|sh|jl|R|m|pl|lua|jar)"))
                .findFirst()
                .orElse(argv.get(0));
        String name = path.substring(path.lastIndexOf('/') + 1);
        return name.substring(0, Math.min(name.length(), 200));
    }
}
