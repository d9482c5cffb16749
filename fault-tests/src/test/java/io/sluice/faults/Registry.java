package io.sluice.faults;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import io.sluice.localkafka.Ports;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** A stand-in registry that can be switched off and on. Every id is the schema of {@link Store}. */
final class Registry implements AutoCloseable {
  private static final String SCHEMA =
      """
      {"type":"record","name":"R","fields":[{"name":"id","type":"long"},{"name":"text","type":"string"}]}""";

  private final int port = Ports.free();
  private final byte[] reply;
  private final AtomicInteger requests = new AtomicInteger();
  private HttpServer server;

  Registry() throws IOException {
    this(SCHEMA);
  }

  Registry(String schema) throws IOException {
    reply = new ObjectMapper().writeValueAsBytes(Map.of("id", 1, "schema", schema));
    start();
  }

  String url() {
    return "http://127.0.0.1:" + port;
  }

  String options() {
    return "'format' = 'avro-confluent', 'avro-confluent.url' = '%s'".formatted(url());
  }

  void start() throws IOException {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    server = HttpServer.create(new InetSocketAddress("127.0.0.1", port), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            requests.incrementAndGet();
            exchange.getRequestBody().readAllBytes();
            exchange.sendResponseHeaders(200, reply.length);
            exchange.getResponseBody().write(reply);
          }
        });
    server.start();
  }

  int requests() {
    return requests.get();
  }

  void stop() {
    server.stop(0);
  }

  @Override
  public void close() {
    stop();
  }
}
