package dev.ridge.agent;

import dev.ridge.formats.Failure;
import dev.ridge.formats.Sizes;
import dev.ridge.host.Environment;
import dev.ridge.host.Log;
import dev.ridge.host.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives each command a cgroup of version 2, where the agent may make them: no process can leave that, and its controllers hold the job to what it reserved. */
final class Cgroups {
    private static final long PERIOD_MICROS = 100_000;

    private final @Nullable Path parent;

    Cgroups(@Nullable Path parent) {
        this.parent = parent;
    }

    /** Under {@code RIDGE_CGROUP}, or else under the agent's own, or beside it if that is called "agent" as systemd's {@code DelegateSubgroup} would have it. */
    static Cgroups find() {
        Optional<Path> found = Environment.get("RIDGE_CGROUP")
                .map(Path::of)
                .or(Cgroups::own)
                .filter(directory ->
                        Files.isWritable(directory) && Files.isWritable(directory.resolve("cgroup.procs")));
        // The kernel refuses these to a cgroup that holds processes, or has not been given them.
        found.ifPresent(directory -> Stream.of("+memory", "+cpu")
                .forEach(controller -> write(directory.resolve("cgroup.subtree_control"), controller)));
        return new Cgroups(found.orElse(null));
    }

    String summary() {
        if (parent == null) {
            return "Jobs get no cgroup, so their processes are found by a mark that they inherit, and their cores and memory are not enforced.";
        }
        String controllers =
                PrivateFiles.read(parent.resolve("cgroup.subtree_control")).orElse("");
        return "Jobs get a cgroup under " + parent + ", "
                + (controllers.contains("memory") ? "which enforces" : "but with no controller for")
                + " their memory and cores.";
    }

    /** Empty if none can be made. Zero is no limit. */
    Optional<Path> make(String marker, long cores, long memoryMib) {
        if (parent == null) {
            return Optional.empty();
        }
        try {
            Path group = Files.createDirectories(parent.resolve("ridge-" + marker));
            if (memoryMib > 0) {
                write(group.resolve("memory.max"), Long.toString(memoryMib * Sizes.MIB));
                write(group.resolve("memory.swap.max"), "0");
            }
            if (cores > 0) {
                write(group.resolve("cpu.max"), cores * PERIOD_MICROS + " " + PERIOD_MICROS);
            }
            return Optional.of(group);
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** Returns whether the kernel has ended a process in it for want of memory. */
    static boolean remove(Path group) {
        Path events = group.resolve("memory.events");
        boolean starved = Files.exists(events)
                && PrivateFiles.read(events).stream()
                        .flatMap(String::lines)
                        .anyMatch(line -> line.matches("oom_kill [1-9].*"));
        try {
            Files.deleteIfExists(group);
        } catch (IOException e) {
            Log.warn("Cannot remove " + group + ": " + Failure.describe(e));
        }
        return starved;
    }

    /** A file that is not there belongs to a controller that is not. */
    private static void write(Path file, String value) {
        try {
            Files.writeString(file, value, StandardOpenOption.WRITE);
        } catch (IOException e) {
            if (Files.exists(file) && !value.startsWith("+")) {
                Log.warn("Cannot set " + file + ": " + Failure.describe(e));
            }
        }
    }

    private static Optional<Path> own() {
        return PrivateFiles.read(Path.of("/proc/self/mounts")).stream()
                .flatMap(String::lines)
                .map(line -> line.split(" ", -1))
                .filter(fields -> fields[2].equals("cgroup2"))
                .findFirst()
                .flatMap(mount -> PrivateFiles.read(Path.of("/proc/self/cgroup")).stream()
                        .flatMap(String::lines)
                        .filter(line -> line.startsWith("0::"))
                        .findFirst()
                        .map(line -> Path.of(mount[1], line.substring(3))))
                .map(group -> group.endsWith("agent") ? group.getParent() : group);
    }
}
