package dev.ridge.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ridge.api.Json;
import dev.ridge.api.Problem;
import dev.ridge.formats.BadInput;
import dev.ridge.formats.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.util.HashMap;
import java.util.Map;

/** Requests to one server with one token. It stands on {@link HttpURLConnection}, which starts far sooner than Java's newer client. */
public final class Http {
    private static final int CONNECT_MILLIS = 5000;

    /** Longer than any wait that Ridge asks a server for. */
    private static final int READ_MILLIS = 45_000;

    private final String server;
    private final String token;

    /** No answer came, or one that says to try again later. */
    public static final class Unreachable extends Failure {
        private static final long serialVersionUID = 1L;

        Unreachable(String server, String cause) {
            super("Cannot reach a Ridge server at " + server + " (" + cause
                    + "): start one with `ridge server`, or check the address.");
        }
    }

    /** The server's own word on what is wrong. */
    public static final class Refused extends Failure {
        private static final long serialVersionUID = 1L;
        private final int status;

        Refused(int status, String detail) {
            super(detail);
            this.status = status;
        }

        public int status() {
            return status;
        }
    }

    /** A request under {@code /api/v1}. */
    record Request(String method, String path, Map<String, String> headers, ByteBuffer body) {
        static Request get(String path) {
            return new Request("GET", path, Map.of(), ByteBuffer.allocate(0));
        }

        static Request json(String method, String path, Object body) {
            return new Request(
                    method,
                    path,
                    Map.of("Content-Type", "application/json"),
                    ByteBuffer.wrap(Json.write(body).getBytes(UTF_8)));
        }

        Request with(String header, String value) {
            Map<String, String> more = new HashMap<>(headers);
            more.put(header, value);
            return new Request(method, path, more, body);
        }
    }

    /** Reads the body of an answer that is no error. */
    interface Reader<T> {
        T read(HttpURLConnection answer, InputStream body) throws IOException;
    }

    public Http(String server, String token) {
        this.server = server.strip().replaceAll("/+$", "");
        this.token = token.strip();
        if (!this.server.matches("https?://([\\w.-]+|\\[[\\p{XDigit}:.]+])(:\\d{1,5})?(/[\\w./~-]*)?")) {
            throw new BadInput("'" + server + "' is not a server's address such as http://127.0.0.1:7433");
        }
        if (!this.token.matches("\\p{Graph}+")) {
            throw new BadInput("The token must be one word, as in the server's admin.token or join.token.");
        }
    }

    public String server() {
        return server;
    }

    <T> T send(Request request, Class<T> answer) {
        return Json.read(stream(request, (connection, body) -> new String(body.readAllBytes(), UTF_8)), answer);
    }

    void send(Request request) {
        stream(request, (connection, body) -> body.readAllBytes());
    }

    <T> T stream(Request request, Reader<T> reader) {
        try {
            HttpURLConnection connection = open(request);
            if (connection.getResponseCode() >= 300) {
                throw failure(connection);
            }
            try (InputStream body = connection.getInputStream()) {
                return reader.read(connection, body);
            }
        } catch (UnknownHostException e) {
            throw new Unreachable(server, "no such host");
        } catch (IOException e) {
            throw new Unreachable(server, Failure.describe(e));
        }
    }

    private HttpURLConnection open(Request request) throws IOException {
        HttpURLConnection connection = (HttpURLConnection)
                URI.create(server + "/api/v1" + request.path()).toURL().openConnection();
        connection.setConnectTimeout(CONNECT_MILLIS);
        connection.setReadTimeout(READ_MILLIS);
        connection.setInstanceFollowRedirects(false);
        connection.setRequestMethod(request.method());
        connection.setRequestProperty("Authorization", "Bearer " + token);
        connection.setRequestProperty("Accept", "*/*");
        request.headers().forEach(connection::setRequestProperty);
        if (!request.method().equals("GET")) {
            connection.setDoOutput(true);
            try (OutputStream out = connection.getOutputStream()) {
                Channels.newChannel(out).write(request.body().duplicate());
            }
        }
        return connection;
    }

    private Failure failure(HttpURLConnection connection) throws IOException {
        int status = connection.getResponseCode();
        try (InputStream body = connection.getErrorStream()) {
            // Only Ridge's own answers are believed: a proxy's 404 must not pass for the server's.
            if (body == null || !String.valueOf(connection.getContentType()).startsWith(Problem.MEDIA_TYPE)) {
                return new Unreachable(server, "HTTP status " + status);
            }
            String detail = Json.read(new String(body.readAllBytes(), UTF_8), Problem.class)
                    .detail();
            return status == HttpURLConnection.HTTP_UNAVAILABLE
                    ? new Unreachable(server, detail)
                    : new Refused(status, detail);
        }
    }
}
