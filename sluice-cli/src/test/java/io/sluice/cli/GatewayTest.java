package io.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.cli.gateway.Token;
import io.sluice.testing.ListeningPorts;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.flink.table.client.gateway.StatementResult;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GatewayTest {
  private static final String TOKEN = "open-sesame";
  private static final String BEARER = "Authorization: Bearer " + TOKEN;
  private static final ObjectMapper JSON = new ObjectMapper();

  private static Workspace workspace;
  private static Set<Integer> portsBefore;
  private static int port;

  private record Reply(int status, JsonNode body) {}

  @BeforeAll
  static void start() throws Exception {
    TestSession.useShippedSettings();
    portsBefore = ListeningPorts.of(ProcessHandle.current());
    workspace = new Workspace();
    Configuration settings =
        Configuration.fromMap(
            Map.of(
                Gateway.PORT,
                "0",
                "parallelism.default",
                "2",
                "sql-gateway.endpoint.rest.address",
                "named.example",
                "web.access-control-allow-origin",
                "https://notebook.example"));
    port = URI.create(Gateway.start(workspace, settings, Map.of(), new Token(TOKEN))).getPort();
  }

  @AfterAll
  static void stop() {
    workspace.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "200 | POST /v2/sessions | " + BEARER + " |",
        "200 | POST /sessions | authorization: bearer " + TOKEN + " |",
        "200 | POST /v1/sessions | | {\"properties\":{\"sluice.token\":\"" + TOKEN + "\"}}",
        "200 | GET /v1/api_versions | |",
        "401 | POST /v2/sessions | |",
        "401 | POST /v2/sessions | " + BEARER + "x |",
        "401 | POST /v2/sessions | Authorization: Bearer |",
        "401 | POST /v2/sessions | Authorization: Basic " + TOKEN + " |",
        "401 | POST /v2/sessions | | {\"properties\":{\"sluice.token\":\"open\"}}",
        "401 | POST /v2/sessions | | {\"properties\":",
        "401 | GET /v2/info | |",
        "401 | GET /v2/sessions/00000000-0000-0000-0000-000000000000 | |",
        "401 | POST /v3/workflow/embedded-scheduler/create | | {}"
      })
  void onlyTheTokenOpensIt(int status, String request, String header, String body)
      throws IOException {
    Reply reply = send(request, body == null ? "" : body, header == null ? "Accept: */*" : header);

    assertThat(reply.status).isEqualTo(status);
    assertThat(reply.body.toString()).doesNotContain(TOKEN);
  }

  @ParameterizedTest
  @CsvSource({
    "200, Host: localhost:9000",
    "200, Host: [::1]",
    "200, Host: named.example:8083",
    "200, Origin: http://127.0.0.1",
    "200, Origin: https://notebook.example",
    "403, Host: other.example",
    "403, Host: localhost.other.example:8083",
    "403, Origin: https://other.example",
    "403, Origin: http://127.0.0.1:3000",
    "403, Origin: null"
  })
  void foreignHostsAndOriginsAreRefusedEvenWithTheToken(int status, String header)
      throws IOException {
    assertThat(send("GET /v2/info", "", BEARER, header).status).isEqualTo(status);
  }

  @Test
  void aSessionThatWasOpenedWithTheHeaderNeedsItAlways() throws IOException {
    String session = openSession();

    assertThat(send("GET " + session, "").status).isEqualTo(401);
    assertThat(send("GET " + session, "", BEARER).status).isEqualTo(200);
  }

  /** Flink's JDBC driver is built on this client too. */
  @Test
  void flinksClientConnectsWithThePropertyWhichNoSettingShows() {
    try (FlinksClient client =
        new FlinksClient(
            port,
            Map.of(
                Token.PROPERTY,
                TOKEN,
                "execution.target",
                "local",
                "table.catalog-store.kind",
                "file"))) {
      assertThat(client.rows("SELECT 6 * 7")).containsExactly("[42]");
      assertThat(client.rows("SHOW JOBS")).isNotEmpty();
      assertThat(client.rows("SET") + " " + client.executor().getSessionConfigMap())
          .contains("parallelism.default")
          .doesNotContain(TOKEN, Token.PROPERTY);
      assertThat(
              Path.of(client.executor().getSessionConfigMap().get("table.resources.download-dir")))
          .startsWithRaw(workspace.folder());
    }
    assertThatThrownBy(() -> new FlinksClient(port, Map.of()))
        .hasStackTraceContaining("'sluice.token'");
  }

  @Test
  void itsOnlyPortIsTheGuardedOneEvenWhileAQueryRuns() throws IOException {
    try (FlinksClient client =
        new FlinksClient(
            port,
            Map.of(
                Token.PROPERTY,
                TOKEN,
                "execution.runtime-mode",
                "streaming",
                "execution.checkpointing.interval",
                "100 ms"))) {
      client
          .executor()
          .configureSession(
              "CREATE TABLE t (a INT) WITH ('connector' = 'datagen', 'rows-per-second' = '100')");
      try (StatementResult endless = client.executor().executeStatement("TABLE t")) {
        assertThat(endless.hasNext()).isTrue();

        Set<Integer> opened = new HashSet<>(ListeningPorts.of(ProcessHandle.current()));
        opened.removeAll(portsBefore);
        assertThat(opened).containsExactly(port);

        assertThat(client.rows("STOP JOB '" + endless.getJobId() + "'")).containsExactly("[OK]");
      }
    }
  }

  @Test
  void sessionsThatStopReadingALargeResultBlockNobody() throws Exception {
    List<String> sessions = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      String session = openSession();
      sessions.add(session);
      firstPage(
          session,
          "CREATE TABLE t (a INT) WITH ('connector' = 'datagen', 'number-of-rows' = '40000')");
      assertThat(firstPage(session, "SELECT a, REPEAT(CAST(a AS STRING), 100) FROM t"))
          .isNotEmpty();
    }

    assertThat(firstPage(sessions.get(0), "SELECT COUNT(*) FROM t").toString()).contains("[40000]");
    // Their jobs end, and so hold no slot and no memory.
    while (firstPage(sessions.get(0), "SHOW JOBS").toString().contains("RUNNING")) {
      Thread.sleep(50);
    }
    for (String session : sessions) {
      send("DELETE " + session, "", BEARER);
    }
    assertThat(workspace.folder()).isDirectoryNotContaining("glob:**/rows*");
  }

  @Test
  void aTokenThatNoHeaderCanHoldIsRefused() {
    assertThatThrownBy(() -> new Token("sésame ouvre-toi"))
        .hasMessageContaining("ASCII")
        .hasMessageNotContaining("ouvre");
  }

  @Test
  void aPortInUseIsExplained() throws Exception {
    try (Workspace second = new Workspace()) {
      Configuration settings = Configuration.fromMap(Map.of(Gateway.PORT, "" + port));
      assertThatThrownBy(() -> Gateway.start(second, settings, Map.of(), new Token(TOKEN)))
          .hasMessageContainingAll("127.0.0.1:" + port, "--port");
    }
  }

  private static String openSession() throws IOException {
    return "/v2/sessions/"
        + send("POST /v2/sessions", "", BEARER).body.get("sessionHandle").asText();
  }

  private static JsonNode firstPage(String session, String statement) throws Exception {
    Reply operation =
        send(
            "POST " + session + "/statements",
            JSON.writeValueAsString(Map.of("statement", statement)),
            BEARER);
    String next =
        session + "/operations/" + operation.body.get("operationHandle").asText() + "/result/0";
    while (true) {
      Reply page = send("GET " + next, "", BEARER);
      assertThat(page.status).as(page.body::toString).isEqualTo(200);
      JsonNode rows = page.body.path("results").path("data");
      next = page.body.path("nextResultUri").textValue();
      if (!rows.isEmpty() || next == null) {
        return rows;
      }
      Thread.sleep(20);
    }
  }

  /** Java's own clients do not let a caller choose the Host. */
  private static Reply send(String request, String body, String... headers) throws IOException {
    List<String> lines = new ArrayList<>(List.of(request + " HTTP/1.1", "Connection: close"));
    lines.addAll(List.of(headers));
    if (lines.stream().noneMatch(line -> line.startsWith("Host:"))) {
      lines.add("Host: 127.0.0.1");
    }
    lines.addAll(List.of("Content-Length: " + body.length(), "", body));
    try (Socket socket = new Socket("127.0.0.1", port)) {
      socket.getOutputStream().write(String.join("\r\n", lines).getBytes(UTF_8));
      String[] reply =
          new String(socket.getInputStream().readAllBytes(), UTF_8).split("\r\n\r\n", 2);
      return new Reply(Integer.parseInt(reply[0].split(" ", 3)[1]), JSON.readTree(reply[1]));
    }
  }
}
