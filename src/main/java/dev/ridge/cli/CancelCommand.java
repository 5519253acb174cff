package dev.ridge.cli;

import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code ridge cancel}. */
@CommandLine.Command(description = "Cancel a job. A running command gets TERM, and KILL five seconds later.")
final class CancelCommand implements Runnable {
    @Parameters(paramLabel = "ID", description = "The job's id.")
    long id;

    @Mixin
    ClientOptions client;

    @Override
    public void run() {
        client.print(client.connect().cancel(id), JobText::status);
    }
}
