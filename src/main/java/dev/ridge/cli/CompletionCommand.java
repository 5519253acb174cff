package dev.ridge.cli;

import dev.ridge.formats.Words;
import java.util.regex.Pattern;
import picocli.AutoComplete;
import picocli.CommandLine;

/** {@code ridge completion}. */
@CommandLine.Command(
        description = "Print the script that completes Ridge's commands in Bash and Zsh.",
        footer = "%nLoad it with `source <(ridge completion)`.")
final class CompletionCommand implements Runnable {
    @Override
    public void run() {
        // Picocli offers an enum's constants as Java spells them.
        System.out.print(Pattern.compile("(?<=_option_args=\\()(\"[A-Z][A-Z0-9_]*\" ?)+(?=\\))")
                .matcher(AutoComplete.bash("ridge", Ridge.commandLine("")))
                .replaceAll(constants -> Words.of(constants.group())));
    }
}
