package io.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.sluice.localkafka.LocalKafka;
import io.sluice.script.Catalogs;
import io.sluice.script.ErrorText;
import io.sluice.script.SqlScript;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.table.client.cli.CliClient;
import org.apache.flink.table.client.cli.TerminalUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqlSessionTest {
  @TempDir static Path temp;
  private static Workspace workspace;
  private static SqlSession session;

  @BeforeAll
  static void open() throws Exception {
    Path root = Path.of(System.getProperty("sluice.root"));
    System.setProperty("sluice.conf", root + "/flink-sql-gateway-conf/src/main/resources");
    Path folder = Files.createDirectory(temp.resolve("it's a; folder"));
    Files.writeString(folder.resolve("pets.csv"), "name,legs\ncat,4\nhen,2\n");
    workspace = new Workspace();
    session =
        SqlSession.open(
            workspace,
            SecretFreeStoreFactory.settings(temp.resolve("store")),
            Catalogs.of(null, Map.of(), folder));
    run("CREATE TEMPORARY TABLE endless (a INT) WITH ('connector' = 'datagen')");
    run("CREATE TEMPORARY TABLE nowhere (a INT) WITH ('connector' = 'blackhole')");
  }

  @AfterAll
  static void close() {
    workspace.close();
    assertThat(workspace.folder()).doesNotExist();
  }

  @Test
  void theFolderIsTheCurrentCatalogAndQueriesRunInBatchMode() {
    assertThat(run("SELECT * FROM pets ORDER BY legs"))
        .isEqualTo(
            """
            +------+------+
            | name | legs |
            +------+------+
            |  hen |    2 |
            |  cat |    4 |
            +------+------+
            """);
  }

  @Test
  void valuesAreShownWholeAndCannotSteerTheTerminal() {
    assertThat(run("SELECT REPEAT('x', 500), 'a' || CHR(27) || CHR(10), CAST(NULL AS INT)"))
        .contains("x".repeat(500), "a\\u001b\\n", "<NULL>");
  }

  @Test
  void aTableWithNoEndIsStreamedUntilNobodyReads() {
    StringWriter text = new StringWriter();
    PrintWriter leavesEarly =
        new PrintWriter(text) {
          @Override
          public boolean checkError() {
            return true;
          }
        };

    ScriptRunner.run(SqlScript.split("SELECT 7 AS a FROM endless"), session, leavesEarly);

    assertThat(text.toString()).contains("| op | a |", "| +I | 7 |");
  }

  @Test
  void aHintThatAsksForAStreamGetsOne() {
    LocalKafka kafka = LocalKafka.shared();
    String topic = kafka.newTopic("live", 1);
    run(
        "CREATE CATALOG live WITH ('type' = 'kafka', 'properties.bootstrap.servers' = '%s')"
            .formatted(kafka.bootstrapServers()));
    kafka.send(topic, "early");

    try (Result result =
        session.execute(
            "SELECT `offset` FROM live.kafka.%s /*+ OPTIONS('stream' = 'true') */"
                .formatted(topic))) {
      assertThat(result.hasNext()).isTrue();
      result.next();
      kafka.send(topic, "late");

      assertThat(result.hasNext()).isTrue();
      assertThat(result.cells(result.next())).containsExactly("1");
    }
  }

  @Test
  void aRuntimeModeThatIsSetIsKept() {
    assertThatThrownBy(() -> run("SET 'execution.runtime-mode' = 'batch'; SELECT * FROM endless"))
        .hasStackTraceContaining("in batch mode is not allowed");
    run("RESET 'execution.runtime-mode'");
  }

  @Test
  void anErrorNamesThePlaceInTheScript() {
    Throwable error = catchThrowable(() -> run("SHOW TABLES;\n\n  SELECT wings FROM pets"));

    assertThat(ErrorText.of(error))
        .contains("line 3, column 10", "Column 'wings' not found")
        .hasLineCount(2);
  }

  @Test
  void anInsertThatFailsIsAnError() {
    Throwable error =
        catchThrowable(() -> run("INSERT INTO nowhere SELECT CAST(name AS INT) FROM pets"));

    assertThat(ErrorText.of(error)).startsWith("For input string").hasLineCount(1);
  }

  @Test
  void aStatementSetWithNoEndIsAnError() {
    assertThatThrownBy(() -> run("BEGIN STATEMENT SET; INSERT INTO nowhere VALUES (1);"))
        .hasMessageContaining("no END");
    run("END");
  }

  @Test
  void ddlIsPrintedAsItIs() {
    assertThat(run("SHOW CREATE TABLE nowhere")).startsWith("CREATE TEMPORARY TABLE");
  }

  @Test
  void anInterruptedInsertStopsItsJob() throws Exception {
    CompletableFuture<Throwable> error = new CompletableFuture<>();
    Thread insert =
        new Thread(
            () -> error.complete(catchThrowable(() -> run("INSERT INTO nowhere TABLE endless"))));
    insert.start();
    awaitJobsRunning(true);

    // Flink swallows an interrupt that comes while it is still closing the client that submitted.
    while (insert.isAlive()) {
      insert.interrupt();
      insert.join(2000);
    }

    assertThat(error.get()).isNotNull();
    awaitJobsRunning(false);
  }

  @Test
  void theStoreKeepsCatalogsButNoSecretAndNoneFromTheCommandLine() throws IOException {
    String catalog =
        "CREATE CATALOG %s WITH ('type' = 'kafka', 'properties.bootstrap.servers' = '127.0.0.1:1',"
            + " 'user' = 'ann', 'password' = '%s')";

    run(catalog.formatted("referring", "${file:/secrets:password}"));
    assertThatThrownBy(() -> run(catalog.formatted("telling", "hunter2")))
        .hasStackTraceContaining("stored without [password]");

    assertThat(temp.resolve("store/referring.yaml")).content().contains("/secrets");
    assertThat(temp.resolve("store/telling.yaml")).content().doesNotContain("hunter2");
    assertThat(temp.resolve("store/files.yaml")).doesNotExist();
  }

  @Test
  void flinksClientRunsOnTheSessionAndGoesOnAfterAnError() {
    String typed = "SELECT wings FROM pets;\nSELECT SUM(legs) * 7\nFROM pets;\nQUIT;\n";
    ByteArrayOutputStream screen = new ByteArrayOutputStream();
    try (CliClient client =
        new CliClient(
            () ->
                TerminalUtils.createDumbTerminal(
                    new ByteArrayInputStream(typed.getBytes(UTF_8)), screen),
            new Shell(session),
            temp.resolve("history"))) {
      client.executeInInteractiveMode();
    }

    assertThat(screen.toString(UTF_8))
        .contains("Column 'wings' not found", " 42 |", "1 row in set");
  }

  private static void awaitJobsRunning(boolean running) throws InterruptedException {
    while (run("SHOW JOBS").lines().anyMatch(job -> job.matches(".*nowhere.*RUNNING.*"))
        != running) {
      Thread.sleep(50);
    }
  }

  private static String run(String script) {
    StringWriter text = new StringWriter();
    ScriptRunner.run(SqlScript.split(script), session, new PrintWriter(text));
    return text.toString();
  }
}
