package dev.ridge.host;

import dev.ridge.formats.Failure;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;

/** TCP ports to listen on. */
public final class Ports {
    private Ports() {}

    /** Checks that {@code port} is free, or finds a free one if it is 0. */
    public static int free(InetAddress host, int port) {
        try (ServerSocket socket = new ServerSocket()) {
            socket.setReuseAddress(true);
            socket.bind(new InetSocketAddress(host, port));
            return socket.getLocalPort();
        } catch (IOException e) {
            String cause = Failure.describe(e);
            throw new Failure(
                    cause.contains("in use")
                            ? "Port " + port
                                    + " is in use: stop the program that holds it, or choose another with --port."
                            : "Cannot listen on " + host.getHostAddress() + ", port " + port + " (" + cause
                                    + "): choose another --host or --port.",
                    e);
        }
    }
}
