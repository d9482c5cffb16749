package io.sluice.kafka.registry;

import static io.sluice.kafka.registry.StandInRegistry.reply;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ref.Reference;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.apache.avro.Schema;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.util.ExceptionUtils;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RegistryClientTest {
  private static final Schema STRING = Schema.create(Schema.Type.STRING);
  private static final String SECRET = "s3cret-word";

  @AutoClose private final StandInRegistry registry = new StandInRegistry();
  private final int id = registry.add("a-value", "'string'");

  @Test
  void registersFindsAndFetchesUnderAnySubjectName() throws IOException {
    try (RegistryClient client = new RegistryClient(settings())) {
      String subject = "../a b?c#d/é+";
      assertThat(client.find(subject, STRING)).isEmpty();
      assertThat(client.latest(subject)).isEmpty();
      int added = client.register(subject, STRING);
      assertThat(client.find(subject, STRING)).contains(added);
      assertThat(client.latest(subject)).isEqualTo(client.byId(added)).isPresent();
      assertThat(client.byId(99)).isEmpty();
    }
  }

  @Test
  void followsReferencesOnceEach() throws IOException {
    registry.add("money", "{'type':'fixed','name':'x.Money','size':4}");
    Map<String, Object> money = Map.of("name", "x.Money", "subject", "money", "version", 1);
    registry.add(
        "line",
        "{'type':'record','name':'x.Line','fields':[{'name':'net','type':'Money'}]}",
        Map.of("references", List.of(money)));
    Map<String, Object> line = Map.of("name", "x.Line", "subject", "line", "version", 1);
    int order =
        registry.add("order", "['x.Line','x.Money']", Map.of("references", List.of(line, money)));
    assertThat(fetch(order).getTypes().get(0).getField("net").schema().getFixedSize()).isEqualTo(4);
    assertThat(registry.requests).hasSize(3);

    int loose =
        registry.add(
            "loose",
            "'y'",
            Map.of("references", List.of(Map.of("name", "y", "subject", "gone", "version", 1))));
    assertThatThrownBy(() -> fetch(loose))
        .hasMessageContaining("/subjects/gone/versions/1, which it lacks");
  }

  @Test
  void limitsAChainOfReferences() {
    int last = 0;
    for (int i = 1; i <= RegistryClient.MAX_REFERENCES + 2; i++) {
      last =
          registry.add(
              "chain",
              "'int'",
              Map.of(
                  "references",
                  List.of(Map.of("name", "n" + i, "subject", "chain", "version", i - 1))));
    }
    int head = last;
    assertThatThrownBy(() -> fetch(head)).hasMessageContaining("more than 500 others");
  }

  @Test
  void logsInEachWay() throws IOException {
    registry.requireAuthorization("Basic dXNlcjpwQHNz");
    assertThat(fetch(id, "basic-auth.user-info", "user:p@ss")).isEqualTo(STRING);
    assertThat(fetch(id, "properties.basic.auth.user.info", "user:p@ss")).isEqualTo(STRING);
    assertThat(fetch(id, "url", registry.url().replace("//", "//user:p%40ss@") + "/"))
        .isEqualTo(STRING);
    registry.requireAuthorization("Bearer abc");
    assertThat(fetch(id, "bearer-auth.token", "abc")).isEqualTo(STRING);
    registry.next(
        exchange -> {
          boolean known =
              "Basic dXNlcjpwQHNz".equals(exchange.getRequestHeaders().getFirst("Authorization"));
          reply(exchange, 200, Map.of("access_token", known ? "abc" : "no"));
        });
    assertThat(
            fetch(
                id,
                "bearer-auth.credentials-source",
                "OAUTHBEARER",
                "properties.bearer.auth.issuer.endpoint.url",
                registry.url() + "/token",
                "properties.bearer.auth.client.id",
                "user",
                "properties.bearer.auth.client.secret",
                "p@ss"))
        .isEqualTo(STRING);
  }

  @Test
  void goesThroughAProxyWithItsOwnHeaders() throws IOException {
    registry.requireAuthorization("custom");
    String port = registry.url().replaceFirst(".*:", "");
    try (StandInRegistry other = new StandInRegistry()) {
      assertThat(
              fetch(
                  id,
                  "url",
                  other.url(),
                  "properties.proxy.host",
                  "127.0.0.1",
                  "properties.proxy.port",
                  port,
                  "properties.request.header.Authorization",
                  "custom"))
          .isEqualTo(STRING);
      assertThat(other.requests).isEmpty();
    }
  }

  @Test
  void takesSecretsFromAConfigProvider(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("secrets.properties"), "token=abc");
    registry.requireAuthorization("Bearer abc");
    assertThat(
            fetch(
                id,
                "bearer-auth.token",
                "${file:" + file + ":token}",
                "properties.config.providers",
                "file",
                "properties.config.providers.file.class",
                "org.apache.kafka.common.config.provider.FileConfigProvider"))
        .isEqualTo(STRING);
  }

  @Test
  void noErrorShowsASecret() {
    registry.requireAuthorization("Bearer other");
    assertThat(failure("bearer-auth.token", SECRET)).contains("HTTP 401", "'x.bearer-auth.token'");
    assertThat(failure("bearer-auth.token", SECRET + "\nX: y")).contains("'Authorization'");
    assertThat(failure("url", registry.url().replace("//", "//u:" + SECRET + "@"))).contains("401");
    assertThat(failure("url", "http://u:" + SECRET + " @ x")).contains("'x.url' must be a URL");
    assertThat(failure("basic-auth.credentials-source", SECRET)).contains("USER_INFO or URL");
    assertThat(failure("ssl.truststore.location", "missing", "ssl.truststore.password", SECRET))
        .contains("'x.ssl.*'");
    assertThat(settings("basic-auth.user-info", SECRET).toString()).doesNotContain(SECRET);
  }

  @Test
  void triesAgainAfter408And429And5xxAndADroppedConnection() throws IOException {
    registry.next(exchange -> reply(exchange, 503, "busy"));
    registry.next(exchange -> exchange.close());
    registry.next(exchange -> reply(exchange, 429, "slow down"));
    registry.next(exchange -> reply(exchange, 408, "too slow"));
    assertThat(fetch(id)).isEqualTo(STRING);
    assertThat(registry.requests).hasSize(5);
  }

  @Test
  void doesNotAskAgainSoonerThanItIsTold() {
    registry.next(
        exchange -> {
          exchange.getResponseHeaders().set("Retry-After", "3600");
          reply(exchange, 429, "slow down");
        });
    assertThat(failure()).contains("is unreachable: HTTP 429");
    assertThat(registry.requests).hasSize(1);
  }

  @Test
  void movesOnToTheNextUrlAndGivesUpInTheEnd() throws IOException {
    StandInRegistry stopped = new StandInRegistry();
    String dead = stopped.url();
    stopped.close();
    assertThat(fetch(id, "url", dead + ", " + registry.url())).isEqualTo(STRING);
    assertThat(failure("url", dead, "timeout", "300 ms"))
        .contains(dead + " is unreachable", "'x.timeout'");
  }

  @Test
  void movesOnFromAServerThatGoesInTheHandshake() throws Exception {
    try (ServerSocket server = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
      new Thread(() -> hangUp(server)).start();
      String going = "https://127.0.0.1:" + server.getLocalPort();
      assertThat(fetch(id, "url", going + "," + registry.url())).isEqualTo(STRING);
    }
  }

  private static void hangUp(ServerSocket server) {
    try (server;
        Socket client = server.accept()) {
      client.shutdownOutput();
      client.getInputStream().readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void aReplyThatStallsTimesOut() {
    for (int i = 0; i < 5; i++) {
      registry.next(exchange -> exchange.sendResponseHeaders(200, 100));
    }
    assertThat(failure("timeout", "400 ms")).contains("no reply came in time");
  }

  @Test
  void whatIsNoRegistryIsNotTakenForAMissingSchema() {
    assertThat(failure("url", registry.url() + "/wrong")).contains("HTTP 404", "'x.url'");
    registry.next(exchange -> reply(exchange, 200, "<html>"));
    assertThat(failure()).contains("no JSON object");
    registry.next(exchange -> reply(exchange, 200, Map.of()));
    assertThat(failure()).contains("its reply has no schema");
    registry.next(
        exchange -> {
          exchange.getResponseHeaders().set("Location", registry.url() + "/schemas/ids/1");
          reply(exchange, 302, "");
        });
    assertThat(failure()).contains("HTTP 302");
  }

  @Test
  void refusesAnEndlessReply() {
    registry.next(
        exchange -> {
          exchange.sendResponseHeaders(200, 0);
          while (true) {
            exchange.getResponseBody().write(new byte[1 << 16]);
          }
        });
    assertThat(failure()).contains("limit of 4 MiB");
  }

  @Test
  void usesTlsInBothDirections(@TempDir Path folder) throws Exception {
    String store = folder.resolve("store.p12").toString();
    List<String> command =
        new ArrayList<>(
            List.of(
                System.getProperty("java.home") + "/bin/keytool",
                "-keystore",
                store,
                "-storepass",
                SECRET));
    command.addAll(
        List.of("-genkeypair -keyalg EC -dname CN=test -ext san=ip:127.0.0.1".split(" ")));
    assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
    KeyStore keys = KeyStore.getInstance(Path.of(store).toFile(), SECRET.toCharArray());
    KeyManagerFactory identity = KeyManagerFactory.getInstance("PKIX");
    identity.init(keys, SECRET.toCharArray());
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(keys);
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(identity.getKeyManagers(), trust.getTrustManagers(), null);
    try (StandInRegistry secure = new StandInRegistry(tls)) {
      secure.add("a-value", "'string'");
      String[] options = {
        "url",
        secure.url(),
        "ssl.truststore.location",
        store,
        "ssl.truststore.password",
        SECRET,
        "ssl.keystore.location",
        store,
        "properties.schema.registry.ssl.keystore.password",
        SECRET
      };
      assertThat(fetch(1, options)).isEqualTo(STRING);
      String pem =
          "-----BEGIN CERTIFICATE-----\n"
              + Base64.getMimeEncoder().encodeToString(keys.getCertificate("mykey").getEncoded())
              + "\n-----END CERTIFICATE-----\n";
      assertThat(
              fetch(
                  1,
                  "url",
                  secure.url(),
                  "properties.ssl.truststore.type",
                  "PEM",
                  "ssl.truststore.location",
                  Files.writeString(folder.resolve("trust.pem"), pem).toString(),
                  "ssl.keystore.location",
                  store,
                  "ssl.keystore.password",
                  SECRET))
          .isEqualTo(STRING);
      assertThat(failure("url", secure.url())).contains("certification path");
      options[1] = secure.url().replace("127.0.0.1", "localhost");
      assertThat(failure(options)).contains("No name matching localhost");
    }
  }

  @Test
  void leavesNoThreadBehind() throws Exception {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    List<Thread> started;
    RegistryClient client = new RegistryClient(settings());
    try (client) {
      client.byId(id);
      started =
          Thread.getAllStackTraces().keySet().stream()
              .filter(thread -> !before.contains(thread))
              .filter(thread -> thread.getName().matches("HttpClient.*|sluice-schema.*"))
              .toList();
    }
    assertThat(started).anyMatch(thread -> thread.getName().endsWith("SelectorManager"));
    for (Thread thread : started) {
      thread.join(20_000);
      assertThat(thread.isAlive()).as(thread.getName()).isFalse();
    }
    // Held until here, so that it was not the garbage collector that ended them.
    Reference.reachabilityFence(client);
  }

  private String failure(String... options) {
    String trace = ExceptionUtils.stringifyException(catchThrowable(() -> fetch(id, options)));
    assertThat(trace).doesNotContain(SECRET);
    return trace;
  }

  private Schema fetch(int schemaId, String... options) throws IOException {
    try (RegistryClient client = new RegistryClient(settings(options))) {
      return ((RegisteredSchema.Avro) client.byId(schemaId).orElseThrow()).schema();
    }
  }

  private RegistrySettings settings(String... options) {
    Map<String, String> all = new HashMap<>(Map.of("url", registry.url()));
    for (int i = 0; i < options.length; i += 2) {
      all.put(options[i], options[i + 1]);
    }
    return RegistrySettings.of(Configuration.fromMap(all), "x.");
  }
}
