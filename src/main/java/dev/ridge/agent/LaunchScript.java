package dev.ridge.agent;

import static java.util.Objects.requireNonNull;

import dev.ridge.api.Orders;
import dev.ridge.fleet.Hardware;
import dev.ridge.host.Account;
import dev.ridge.host.Children;
import dev.ridge.workload.Command;
import dev.ridge.workload.Script;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The shell script that becomes a user's command. Arguments and variables travel in this private file, because a
 * command line is open to every user of the node, and Java garbles what is not ASCII under a plain locale.
 */
final class LaunchScript {
    /** What a job inherits from the agent's own environment. */
    private static final Pattern INHERITED =
            Pattern.compile("PATH|HOME|USER|LOGNAME|LANG|TZ|TMPDIR|LD_LIBRARY_PATH|CUDA_HOME");

    private static final Pattern SHELL_NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");

    private LaunchScript() {}

    static boolean inherited(String variable) {
        return INHERITED.matcher(variable).matches();
    }

    /**
     * The first stage, which runs in the attempt's directory with the agent's rights, and has the path of {@code setsid} in {@code $1}. For another account it holds
     * nothing that a user wrote, and hands the next stage its files as descriptors. Otherwise that stage follows it in the same file.
     */
    static String launch(Command command, @Nullable Account account, @Nullable Path cgroup, long mark) {
        String marking = "{ read -r pid _ </proc/self/stat; echo $pid >session; echo " + mark + " >mark; ulimit -w "
                + mark + " || ulimit -x " + mark + "; } 2>/dev/null";
        return String.join(
                "\n",
                cgroup == null
                        ? marking
                        : "{ echo 0 >" + quote(cgroup.resolve("cgroup.procs").toString())
                                + "; } 2>/dev/null || { rmdir " + quote(cgroup.toString()) + " 2>/dev/null; : >cgroup; "
                                + marking + "; }",
                "[ ! -e why ] || exit",
                "exec 4>problem",
                account == null
                        ? ""
                        : "exec \"$1\" " + account.switching() + " sh /dev/fd/5 5<job"
                                + (command.script() != null ? " 6<script" : ""),
                "");
    }

    /** The second stage, with the owner's rights. It writes to descriptor 4 why it cannot start the job. */
    static String job(
            Command command,
            Orders.Assignment assignment,
            List<Hardware> devices,
            String marker,
            @Nullable Account account,
            Path script) {
        Map<String, String> variables = new TreeMap<>(
                account == null
                        ? Map.of()
                        : Map.of("HOME", account.home(), "USER", account.name(), "LOGNAME", account.name()));
        variables.putAll(command.env());
        variables.keySet().removeIf(Children::secret);
        variables.put("RIDGE_ARRAY_INDEX", "0");
        variables.putAll(assignment.variables());
        variables.putAll(Map.of(
                "CUDA_VISIBLE_DEVICES",
                        devices.stream()
                                .map(
                                        Boolean.TRUE.equals(command.gpuIndexes())
                                                ? Hardware::cudaIndex
                                                : Hardware::cudaName)
                                .collect(Collectors.joining(",")),
                "CUDA_DEVICE_ORDER", "PCI_BUS_ID",
                "RIDGE_JOB_ID", Long.toString(assignment.job()),
                "RIDGE_DEVICE_IDS", devices.stream().map(Hardware::id).collect(Collectors.joining(",")),
                "RIDGE_DEVICE_MODEL", devices.get(0).model(),
                "RIDGE_ATTEMPT", marker));
        List<String> lines = new ArrayList<>();
        List<String> words = new ArrayList<>();
        variables.forEach((name, value) -> {
            if (SHELL_NAME.matcher(name).matches()) {
                // With `command`, a name that this shell keeps for itself does not end the script.
                lines.add("command export " + name + "=" + quote(value) + " 2>/dev/null");
            } else {
                words.add(name + "=" + value);
            }
        });
        if (!words.isEmpty()) {
            words.addAll(0, List.of("/usr/bin/env", "--"));
        }
        List<String> argv = command.script() == null
                ? command.argv()
                : interpreted(command, account == null ? script : Path.of("/dev/fd/6"));
        words.addAll(argv);
        String workdir = command.workdir();
        lines.add(
                workdir == null
                        ? "cd 2>/dev/null || cd /"
                        : "cd " + quote(workdir) + " 2>/dev/null || { printf %s "
                                + quote("its workdir " + workdir + " does not exist on this node, or cannot be entered")
                                + " >&4; exit 1; }");
        if (command.script() != null) {
            lines.addAll(redirections(command.script(), variables.containsKey("SLURM_RESTART_COUNT")));
        }
        String program = argv.get(0);
        lines.add("command -v -- " + quote(program) + " >/dev/null || [ -e " + quote(program)
                + " ] || { printf '%s: not found\\n' " + quote(program) + " >&2; exit 127; }");
        lines.add((account == null ? "exec \"$1\" -- " : "exec ")
                + words.stream().map(LaunchScript::quote).collect(Collectors.joining(" ")) + " 4>&- 5<&-");
        return String.join("\n", lines) + "\n";
    }

    /** As the kernel reads a first line. The script need not be executable, so the data directory may be mounted noexec. */
    private static List<String> interpreted(Command command, Path file) {
        String[] interpreter = requireNonNull(command.script())
                .text()
                .lines()
                .findFirst()
                .orElseThrow()
                .substring(2)
                .strip()
                .split("\\s+", 2);
        return Stream.of(
                        List.of(interpreter),
                        List.of(file.toString()),
                        command.argv().subList(1, command.argv().size()))
                .flatMap(List::stream)
                .toList();
    }

    /** A job that has started again adds to its files. */
    private static List<String> redirections(Script script, boolean again) {
        List<String> lines = new ArrayList<>();
        Stream.of(script.output(), script.error())
                .filter(Objects::nonNull)
                .distinct()
                .forEach(file -> lines.add("true " + (again ? ">>" : ">") + quote(file) + " || { printf %s "
                        + quote("its output file " + file + " cannot be written") + " >&4; exit 1; }"));
        if (script.output() != null) {
            lines.add("printf '[ridge: the output is in %s]\\n' " + quote(script.output()));
            lines.add("exec >>" + quote(script.output()) + " 2>&1");
        }
        if (script.error() != null) {
            lines.add("exec 2>>" + quote(script.error()));
        }
        return lines;
    }

    private static String quote(String word) {
        return "'" + word.replace("'", "'\\''") + "'";
    }
}
