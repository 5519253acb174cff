package dev.ridge.testing.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import dev.ridge.host.Threads;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a container has written, kept and served as a kubelet does it. */
final class PodOutput {
    private final List<Stamped> lines = new ArrayList<>();
    private boolean complete;

    private record Stamped(Instant time, byte[] text) {}

    /** Returns when the last writer has gone. */
    void record(InputStream output) throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (int next; (next = output.read()) >= 0; ) {
            line.write(next);
            if (next == '\n') {
                add(line);
            }
        }
        if (line.size() > 0) {
            add(line);
        }
    }

    synchronized void complete() {
        complete = true;
        notifyAll();
    }

    synchronized String text() {
        return lines.stream().map(line -> new String(line.text(), UTF_8)).collect(Collectors.joining());
    }

    void serve(HttpExchange exchange) throws IOException {
        Map<String, String> query = Stream.of(
                        exchange.getRequestURI().getQuery().split("&"))
                .map(pair -> pair.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
        Instant since =
                Optional.ofNullable(query.get("sinceTime")).map(Instant::parse).orElse(Instant.MIN);
        exchange.sendResponseHeaders(200, 0);
        OutputStream body = exchange.getResponseBody();
        body.flush();
        boolean follow = query.containsKey("follow");
        int sent = 0;
        do {
            for (Stamped line : after(sent, follow)) {
                if (!line.time().isBefore(since)) {
                    body.write((query.containsKey("timestamps") ? line.time() + " " : "").getBytes(UTF_8));
                    body.write(line.text());
                }
                sent++;
            }
            body.flush();
        } while (follow && !over(sent));
    }

    private synchronized void add(ByteArrayOutputStream line) {
        lines.add(new Stamped(Instant.now(), line.toByteArray()));
        line.reset();
        notifyAll();
    }

    private synchronized boolean over(int sent) {
        return complete && sent == lines.size();
    }

    private synchronized List<Stamped> after(int sent, boolean wait) {
        while (wait && !complete && sent == lines.size()) {
            Threads.uninterrupted(() -> {
                wait();
                return this;
            });
        }
        return List.copyOf(lines.subList(sent, lines.size()));
    }
}
