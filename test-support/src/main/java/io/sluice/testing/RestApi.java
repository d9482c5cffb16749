package io.sluice.testing;

import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;

/** A client for the JSON API of a JobManager or a SQL gateway on loopback. */
public final class RestApi {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String BOUNDARY = "b0a7c1e2d94f4e0c8f3a";

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final int port;

  public RestApi(int port) {
    this.port = port;
  }

  public boolean answers(String path) throws IOException, InterruptedException {
    try {
      return http.send(request(path).build(), BodyHandlers.discarding()).statusCode() == 200;
    } catch (ConnectException e) {
      return false;
    }
  }

  public JsonNode get(String path) throws IOException, InterruptedException {
    return send(request(path));
  }

  public JsonNode send(String method, String path, Map<String, ?> body)
      throws IOException, InterruptedException {
    return send(
        request(path).method(method, BodyPublishers.ofString(JSON.writeValueAsString(body))));
  }

  public JsonNode upload(String path, Path file) throws IOException, InterruptedException {
    List<String> head =
        List.of(
            "--" + BOUNDARY,
            "Content-Disposition: form-data; name=\"file\"; filename=\"" + file.getFileName() + '"',
            "\r\n");
    return send(
        request(path)
            .header("Content-Type", "multipart/form-data; boundary=" + BOUNDARY)
            .POST(
                BodyPublishers.concat(
                    BodyPublishers.ofString(String.join("\r\n", head)),
                    BodyPublishers.ofFile(file),
                    BodyPublishers.ofString("\r\n--" + BOUNDARY + "--\r\n"))));
  }

  private HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path));
  }

  private JsonNode send(HttpRequest.Builder request) throws IOException, InterruptedException {
    HttpResponse<String> response = http.send(request.build(), BodyHandlers.ofString());
    if (response.statusCode() >= 300) {
      throw new IOException(response + ": " + response.body());
    }
    return JSON.readTree(response.body());
  }
}
