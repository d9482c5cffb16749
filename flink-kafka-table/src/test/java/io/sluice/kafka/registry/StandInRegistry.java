package io.sluice.kafka.registry;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;

/** A registry after Confluent's API reference, for what the real one of the tests cannot do. */
public final class StandInRegistry implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();

  static {
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  /** Each request's method and path. */
  public final List<String> requests = new CopyOnWriteArrayList<>();

  private final List<Map<String, Object>> entries = new CopyOnWriteArrayList<>();
  private final Queue<HttpHandler> scripted = new ConcurrentLinkedQueue<>();
  private final HttpServer server;
  private volatile String authorization;
  private volatile boolean down;

  public StandInRegistry() {
    this(null);
  }

  /** With TLS, and a client certificate required. */
  StandInRegistry(SSLContext tls) {
    InetSocketAddress address = new InetSocketAddress("127.0.0.1", 0);
    try {
      server = tls == null ? HttpServer.create(address, 0) : HttpsServer.create(address, 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (server instanceof HttpsServer https) {
      https.setHttpsConfigurator(
          new HttpsConfigurator(tls) {
            @Override
            public void configure(HttpsParameters parameters) {
              SSLParameters mutual = tls.getDefaultSSLParameters();
              mutual.setNeedClientAuth(true);
              parameters.setSSLParameters(mutual);
            }
          });
    }
    server.createContext("/", this::answer);
    server.start();
  }

  public String url() {
    String scheme = server instanceof HttpsServer ? "https" : "http";
    return scheme + "://127.0.0.1:" + server.getAddress().getPort();
  }

  /** Adds a version, in which single quotes stand for double ones, and returns its id. */
  public int add(String subject, String schema) {
    return add(subject, schema, Map.of());
  }

  public synchronized int add(String subject, String schema, Map<String, Object> more) {
    Map<String, Object> entry = new HashMap<>(more);
    entry.put("id", entries.size() + 1);
    entry.put("subject", subject);
    entry.put("version", versions(subject).size() + 1);
    entry.put("schema", schema.replace('\'', '"'));
    entries.add(entry);
    return entries.size();
  }

  public void requireAuthorization(String header) {
    authorization = header;
  }

  /** Answers the next request as it does a schema that breaks the subject's compatibility. */
  public void refuseNextSchema() {
    next(exchange -> reply(exchange, 409, Map.of("error_code", 409, "message", "Incompatible")));
  }

  /** From now on it is out of service for so long that a client gives up at once. */
  public void goDown() {
    down = true;
  }

  /** Answers the next request that has no such answer yet. */
  void next(HttpHandler handler) {
    scripted.add(handler);
  }

  static void reply(HttpExchange exchange, int status, Object body) throws IOException {
    byte[] bytes = JSON.writeValueAsBytes(body);
    exchange.getResponseHeaders().set("Content-Type", "application/vnd.schemaregistry.v1+json");
    exchange.sendResponseHeaders(status, bytes.length);
    exchange.getResponseBody().write(bytes);
    exchange.close();
  }

  private void answer(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getRawPath();
    requests.add(exchange.getRequestMethod() + " " + path);
    String login = exchange.getRequestHeaders().getFirst("Authorization");
    HttpHandler script = scripted.poll();
    if (script != null) {
      script.handle(exchange);
    } else if (down) {
      exchange.getResponseHeaders().set("Retry-After", "3600");
      reply(exchange, 503, "down");
    } else if (authorization != null && !authorization.equals(login)) {
      reply(exchange, 401, Map.of("error_code", 401, "message", "Refused " + login));
    } else if (path.startsWith("/schemas/ids/")) {
      String id = path.substring("/schemas/ids/".length());
      found(exchange, entries.stream().filter(e -> id.equals("" + e.get("id"))).findFirst(), 40403);
    } else if (path.startsWith("/subjects/")) {
      answerForSubject(exchange, path.split("/"));
    } else {
      reply(exchange, 404, Map.of("error_code", 404, "message", "HTTP 404 Not Found"));
    }
  }

  private void answerForSubject(HttpExchange exchange, String[] path) throws IOException {
    String subject = URLDecoder.decode(path[2], StandardCharsets.UTF_8);
    List<Map<String, Object>> versions = versions(subject);
    if (exchange.getRequestMethod().equals("GET")) {
      String version = path[4].equals("latest") ? "" + versions.size() : path[4];
      found(
          exchange,
          versions.stream().filter(e -> version.equals("" + e.get("version"))).findFirst(),
          40401);
      return;
    }
    JsonNode body = JSON.readTree(exchange.getRequestBody());
    String schema = body.path("schema").asText();
    Optional<Map<String, Object>> known =
        versions.stream().filter(e -> schema.equals(e.get("schema"))).findFirst();
    if (path.length == 3) {
      found(exchange, known, 40403);
    } else {
      reply(
          exchange,
          200,
          Map.of("id", known.map(e -> e.get("id")).orElseGet(() -> add(subject, schema))));
    }
  }

  private static void found(HttpExchange exchange, Optional<Map<String, Object>> entry, int code)
      throws IOException {
    reply(
        exchange,
        entry.isPresent() ? 200 : 404,
        entry.orElse(Map.of("error_code", code, "message", "Not found")));
  }

  private List<Map<String, Object>> versions(String subject) {
    return entries.stream().filter(entry -> subject.equals(entry.get("subject"))).toList();
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
