package dev.ridge.testing;

import dev.ridge.host.PrivateFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** The classes that a server loads, parsed once for all the tests' servers and agents, which then start much sooner. */
final class ClassArchive {
    private ClassArchive() {}

    /** The JVM's options, with the archive if {@code ridge.javaOptions} asks for quick starts. The first test to need it makes it. */
    static synchronized String options() {
        String options = System.getProperty("ridge.javaOptions", "");
        Path archive = Program.APP.resolveSibling("server.jsa");
        if (options.isEmpty()) {
            return options;
        }
        try (FileChannel guard = FileChannel.open(
                archive.resolveSibling("server.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            guard.lock();
            if (archive.toFile().lastModified()
                    < Program.APP.resolve("ridge.jar").toFile().lastModified()) {
                Files.deleteIfExists(archive);
                Path directory = Files.createTempDirectory("archive");
                try (Cluster cluster = new Cluster(directory)
                        .with("RIDGE_JAVA_OPTIONS", options + " -XX:ArchiveClassesAtExit=" + archive)) {
                    cluster.server("--devices", cluster.devicesFile("local", "0,Tesla T4,15360"));
                    cluster.log(cluster.ended(cluster.shell("echo")).id());
                }
                PrivateFiles.deleteTree(directory);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return options + " -XX:SharedArchiveFile=" + archive;
    }
}
