package dev.ridge.cli;

import picocli.AutoComplete;
import picocli.CommandLine;

/** {@code ridge completion}. */
@CommandLine.Command(
        description = "Print the script that completes Ridge's commands in Bash and Zsh.",
        footer = "%nLoad it with `source <(ridge completion)`.")
final class CompletionCommand implements Runnable {
    @Override
    public void run() {
        System.out.print(AutoComplete.bash("ridge", Ridge.commandLine("")));
    }
}
