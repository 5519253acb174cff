package dev.ridge.agent;

import dev.ridge.fleet.Hardware;
import dev.ridge.workload.Command;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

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

    /** The script runs in the attempt's directory, and leaves a {@code problem} there if it cannot start the job. */
    static String of(Command command, long job, Hardware device, String marker) {
        Map<String, String> variables = new TreeMap<>(command.env());
        variables.putAll(Map.of(
                "CUDA_VISIBLE_DEVICES", device.cudaName(),
                "CUDA_DEVICE_ORDER", "PCI_BUS_ID",
                "RIDGE_JOB_ID", Long.toString(job),
                "RIDGE_ARRAY_INDEX", "0",
                "RIDGE_DEVICE_IDS", device.id(),
                "RIDGE_DEVICE_MODEL", device.model(),
                "RIDGE_ATTEMPT", marker));
        List<String> lines = new ArrayList<>(List.of("echo $$ >session", "[ ! -e why ] || exit"));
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
        words.addAll(command.argv());
        String workdir = command.workdir();
        lines.add(
                workdir == null
                        ? "cd 2>/dev/null || cd /"
                        : "cd " + quote(workdir) + " 2>/dev/null || { printf %s "
                                + quote("its workdir " + workdir + " does not exist on this node, or cannot be entered")
                                + " >problem; exit 1; }");
        String program = command.argv().get(0);
        lines.add("command -v -- " + quote(program) + " >/dev/null || [ -e " + quote(program)
                + " ] || { printf '%s: not found\\n' " + quote(program) + " >&2; exit 127; }");
        lines.add("exec " + words.stream().map(LaunchScript::quote).collect(Collectors.joining(" ")));
        return String.join("\n", lines) + "\n";
    }

    private static String quote(String word) {
        return "'" + word.replace("'", "'\\''") + "'";
    }
}
