package io.sluice.kafka.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/** Requests to a registry, logged in, and repeated on each of its URLs while it is unwell. */
final class Requests implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String MEDIA_TYPE = "application/vnd.schemaregistry.v1+json";
  private static final String HEADER_PREFIX = "request.header.";
  private static final long FIRST_PAUSE_MILLIS = 50;
  private static final long LONGEST_PAUSE_MILLIS = 2000;
  private static final int SHOWN_CHARACTERS = 500;

  /** The registry's own codes for a missing subject, version and schema. */
  private static final Set<Integer> MISSING = Set.of(40401, 40402, 40403);

  private final RegistrySettings settings;
  private final Http http;
  private @Nullable Map<String, String> headers;

  Requests(RegistrySettings settings) throws IOException {
    this.settings = settings.resolved();
    http = new Http(this.settings);
  }

  /**
   * Gets a path, or posts to it. The result is empty only if the registry itself says that it has
   * no such thing: any other 404 comes of a wrong URL, and must not pass for a bad record.
   */
  Optional<JsonNode> call(String path, @Nullable Map<String, String> body) throws IOException {
    HttpRequest.Builder request = HttpRequest.newBuilder();
    headers().forEach((name, value) -> setHeader(request, name, value));
    if (body != null) {
      request
          .header("Content-Type", MEDIA_TYPE)
          .POST(HttpRequest.BodyPublishers.ofByteArray(JSON.writeValueAsBytes(body)));
    }
    Http.Reply reply =
        send(
            settings.urls().size(),
            server -> request.uri(URI.create(settings.urls().get(server) + path)).build(),
            settings.toString());
    JsonNode json = parse(reply);
    if (reply.status() == 200 && json.isObject()) {
      return Optional.of(json);
    } else if (reply.status() == 404 && MISSING.contains(json.path("error_code").asInt())) {
      return Optional.empty();
    }
    String advice =
        switch (reply.status()) {
          case 401, 403 -> "Check '%1$sbasic-auth.user-info' or '%1$sbearer-auth.token'.";
          case 409, 422 ->
              "To use a schema that is there, set '%1$sauto-register' to false and leave out '%1$sschema'.";
          default -> "Check that '%1$surl' is the root of a registry's API.";
        };
    throw new IOException(
        "%s answered %s with %s. %s"
            .formatted(settings, path, describe(reply), advice.formatted(settings.prefix())));
  }

  @Override
  public void close() {
    http.close();
  }

  /** The first reply that is no 408, 429 or 5xx. */
  private Http.Reply send(int servers, IntFunction<HttpRequest> request, String who)
      throws IOException {
    long deadline = System.nanoTime() + settings.timeout().toNanos();
    Duration perAttempt = settings.timeout().dividedBy(Math.max(2, servers));
    long backoff = FIRST_PAUSE_MILLIS;
    try {
      for (int attempt = 1; ; attempt++) {
        String problem;
        long pause = attempt % servers == 0 ? backoff : 0;
        try {
          Duration left = Duration.ofNanos(deadline - System.nanoTime());
          Duration limit = left.compareTo(perAttempt) < 0 ? left : perAttempt;
          Http.Reply reply = http.send(request.apply((attempt - 1) % servers), limit);
          if (reply.status() != 408 && reply.status() != 429 && reply.status() < 500) {
            return reply;
          }
          problem = describe(reply);
          pause = pause == 0 ? 0 : Math.max(pause, askedPauseMillis(reply));
        } catch (IOException e) {
          if (isLasting(e)) {
            throw new IOException(who + " cannot be used: " + e.getMessage(), e);
          }
          problem = e.getMessage() == null ? "no connection" : e.getMessage();
        }
        if (System.nanoTime() + (pause + FIRST_PAUSE_MILLIS) * 1_000_000 - deadline > 0) {
          throw new IOException(
              "%s is unreachable: %s, after %d attempts. '%stimeout' is %d ms."
                  .formatted(
                      who, problem, attempt, settings.prefix(), settings.timeout().toMillis()));
        }
        Thread.sleep(pause);
        backoff = Math.min(Math.max(backoff, pause * 2), LONGEST_PAUSE_MILLIS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException(who + " was still being asked");
    }
  }

  /** A server that goes down in a handshake fails it too, and may be back in a moment. */
  private static boolean isLasting(IOException fault) {
    return fault instanceof Http.ReplyTooLarge
        || (fault instanceof SSLHandshakeException
            && !String.valueOf(fault.getMessage()).startsWith("Remote host"));
  }

  private static long askedPauseMillis(Http.Reply reply) {
    return reply.retryAfter().filter(s -> s.matches("\\d{1,6}")).map(Long::parseLong).orElse(0L)
        * 1000;
  }

  private Map<String, String> headers() throws IOException {
    if (headers != null) {
      return headers;
    }
    Map<String, String> all = new HashMap<>(Map.of("Accept", MEDIA_TYPE + ", application/json"));
    settings
        .properties()
        .forEach(
            (key, value) -> {
              if (key.startsWith(HEADER_PREFIX)) {
                all.put(key.substring(HEADER_PREFIX.length()), value);
              }
            });
    settings
        .property("bearer.auth.logical.cluster")
        .ifPresent(v -> all.put("target-sr-cluster", v));
    settings
        .property("bearer.auth.identity.pool.id")
        .ifPresent(v -> all.put("Confluent-Identity-Pool-Id", v));
    settings.userInfo().ifPresent(info -> all.put("Authorization", basic(info)));
    (settings.usesOAuth() ? Optional.of(issueToken()) : settings.property(RegistrySettings.TOKEN))
        .ifPresent(token -> all.put("Authorization", "Bearer " + token.strip()));
    headers = all;
    return all;
  }

  /** OAuth's client credentials grant. */
  private String issueToken() throws IOException {
    String client =
        settings.property("bearer.auth.client.id").orElse("")
            + ":"
            + settings.property("bearer.auth.client.secret").orElse("");
    String scope =
        settings
            .property("bearer.auth.scope")
            .map(value -> "&scope=" + URLEncoder.encode(value, UTF_8))
            .orElse("");
    HttpRequest request =
        HttpRequest.newBuilder(
                URI.create(settings.property(RegistrySettings.ISSUER).orElseThrow().strip()))
            .header("Authorization", basic(client))
            .header("Content-Type", "application/x-www-form-urlencoded")
            .POST(HttpRequest.BodyPublishers.ofString("grant_type=client_credentials" + scope))
            .build();
    String who = "The token issuer at " + request.uri().getHost();
    Http.Reply reply = send(1, server -> request, who);
    JsonNode token = parse(reply).path("access_token");
    if (!token.isTextual()) {
      throw new IOException(who + " gave no token, and HTTP " + reply.status() + ".");
    }
    return token.textValue();
  }

  private static void setHeader(HttpRequest.Builder request, String name, String value) {
    try {
      request.header(name, value);
    } catch (IllegalArgumentException withSecret) {
      throw new IllegalArgumentException(
          "The registry's header '%s' is not allowed, or has a character that HTTP forbids."
              .formatted(name));
    }
  }

  private static String basic(String userInfo) {
    return "Basic " + Base64.getEncoder().encodeToString(userInfo.getBytes(UTF_8));
  }

  /** A refusal of the login is not quoted, since it may repeat the credentials. */
  private static String describe(Http.Reply reply) {
    JsonNode json = parse(reply);
    String message =
        reply.status() == 401 || reply.status() == 403 ? "" : json.path("message").asText();
    if (message.isEmpty()) {
      return "HTTP " + reply.status() + (json.isObject() ? "" : " and no JSON object");
    }
    return "HTTP %d (%s)"
        .formatted(
            reply.status(), message.substring(0, Math.min(message.length(), SHOWN_CHARACTERS)));
  }

  private static JsonNode parse(Http.Reply reply) {
    try {
      return JSON.readTree(reply.body());
    } catch (IOException e) {
      return MissingNode.getInstance();
    }
  }
}
