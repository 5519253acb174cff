package dev.ridge.testing;

import dev.ridge.host.Threads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A loopback connection that a test can cut, and whose far end may move to another port. */
public final class Wire implements AutoCloseable {
    private final ServerSocket listener;
    private final Address farHost;
    private final Set<Socket> open = ConcurrentHashMap.newKeySet();
    private volatile int far;

    /** Asked anew for each connection. */
    public interface Address {
        InetAddress get() throws IOException;
    }

    public Wire(int farPort) throws IOException {
        this(0, InetAddress::getLoopbackAddress, farPort);
    }

    public Wire(int nearPort, Address farHost, int farPort) throws IOException {
        listener = new ServerSocket(nearPort, 100, InetAddress.getLoopbackAddress());
        this.farHost = farHost;
        far = farPort;
        Threads.start("wire", () -> {
            while (!listener.isClosed()) {
                connect();
            }
        });
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** Breaks every connection. New ones go to this port, or nowhere if it is zero. Returns the port before. */
    public int leadTo(int port) {
        int before = far;
        far = port;
        open.forEach(this::drop);
        return before;
    }

    private void connect() {
        Socket near = null;
        try {
            near = listener.accept();
            Socket other = new Socket(farHost.get(), far);
            carry(near, other);
            carry(other, near);
        } catch (IOException e) {
            Optional.ofNullable(near).ifPresent(this::drop);
        }
    }

    private void carry(Socket from, Socket to) throws IOException {
        from.setTcpNoDelay(true);
        open.add(from);
        Threads.start("wire", () -> {
            try {
                from.getInputStream().transferTo(to.getOutputStream());
            } catch (IOException e) {
                drop(from);
            }
            drop(to);
        });
    }

    private void drop(Socket socket) {
        open.remove(socket);
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        leadTo(0);
    }
}
