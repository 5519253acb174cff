package dev.ridge.testing;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.regex.Pattern;

/** What a browser would send to the dashboard, with no browser. It follows no redirection. */
public record Visitor(Cluster cluster, String cookie) {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    public static Visitor stranger(Cluster cluster) {
        return new Visitor(cluster, "other=1");
    }

    /** The path of the first sign-in link in some text. */
    public static String link(String text) {
        return Pattern.compile("/sign-in\\?code=\\w+")
                .matcher(text)
                .results()
                .findFirst()
                .orElseThrow()
                .group();
    }

    public static Visitor byLink(Cluster cluster, String text) {
        return after(cluster, stranger(cluster).get(link(text)));
    }

    public static Visitor byToken(Cluster cluster, String token) {
        return after(cluster, stranger(cluster).post("/sign-in", "{'token':'" + token + "'}"));
    }

    private static Visitor after(Cluster cluster, HttpResponse<String> signingIn) {
        return new Visitor(
                cluster,
                signingIn.headers().firstValue("Set-Cookie").orElseThrow().split(";", 2)[0]);
    }

    /** The same session, through another server. */
    public Visitor at(Cluster other) {
        return new Visitor(other, cookie);
    }

    public HttpResponse<String> get(String path) {
        return send("GET", path, "");
    }

    /** As the dashboard's scripts do. In the JSON, {@code '} stands for {@code "}. */
    public HttpResponse<String> post(String path, String json) {
        return send("POST", path, json, "Ridge-Page", "1", "Sec-Fetch-Site", "same-origin");
    }

    public HttpResponse<String> send(String method, String path, String json, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(cluster.url() + path))
                .method(method, HttpRequest.BodyPublishers.ofString(json.replace('\'', '"')))
                .header("Cookie", cookie);
        if (headers.length > 0) {
            request.headers(headers);
        }
        return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }
}
