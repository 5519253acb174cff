package dev.ridge.cli;

import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code ridge explain}. */
@CommandLine.Command(description = "Show why a job waits, or why it got its device.")
final class ExplainCommand implements Runnable {
    @Parameters(paramLabel = "ID", description = "The job's id.")
    long id;

    @Mixin
    ClientOptions client;

    @Override
    public void run() {
        client.print(client.connect().explanation(id), EstimateText::of);
    }
}
