package io.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.sluice.localkafka.LocalKafka;
import io.sluice.script.Catalogs;
import io.sluice.script.ErrorText;
import io.sluice.script.SqlScript;
import io.sluice.testing.ListeningPorts;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.spi.ToolProvider;
import org.apache.flink.table.client.cli.CliClient;
import org.apache.flink.table.client.cli.TerminalUtils;
import org.apache.flink.table.functions.ScalarFunction;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqlSessionTest {
  @TempDir static Path temp;
  private static TestSession sql;
  private static SqlSession session;
  private static Set<Integer> portsBefore;

  @BeforeAll
  static void open() throws Exception {
    portsBefore = ListeningPorts.of(ProcessHandle.current());
    Path folder = Files.createDirectory(temp.resolve("it's a; folder"));
    Files.writeString(folder.resolve("pets.csv"), "name,legs\ncat,4\nhen,2\n");
    sql =
        new TestSession(
            SecretFreeStoreFactory.settings(temp.resolve("store")),
            Catalogs.of(null, Map.of(), folder, Map.of()));
    session = sql.session;
    run("CREATE TEMPORARY TABLE endless (a INT) WITH ('connector' = 'datagen')");
    run("CREATE TEMPORARY TABLE nowhere (a INT) WITH ('connector' = 'blackhole')");
  }

  @AfterAll
  static void close() {
    sql.close();
    assertThat(sql.workspace.folder()).doesNotExist();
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
  void aTimeIsShownWithItsMilliseconds() throws IOException {
    Path file =
        Files.writeString(temp.resolve("times.csv"), "t,n\n10:00:00.125,1\n11:00:00,2\n,3\n");

    assertThat(
            run(
                "CREATE TEMPORARY TABLE times (t TIME(3), n INT) WITH ('connector' = 'csv-table', 'path' = '%s'); TABLE times"
                    .formatted(file)))
        .contains("| 10:00:00.125 |", " 11:00:00 |", " <NULL> |");
  }

  @Test
  void aRowOfManyMegabytesIsShownAndWidensNoOtherLine() {
    String table =
        run("SELECT REPEAT('x', CAST(IF(legs = 4, 12000000, 1) AS INT)) FROM pets ORDER BY legs");

    assertThat(table.lines().map(String::length))
        .containsExactly(1004, 1004, 1004, 1004, 12_000_004, 1004);
  }

  @Test
  void aRunningQueryOpensNoPort() throws IOException {
    try (Result result = session.execute("TABLE endless")) {
      assertThat(result.hasNext()).isTrue();
      assertThat(ListeningPorts.of(ProcessHandle.current())).isSubsetOf(portsBefore);
    }
  }

  @Test
  void aFunctionFromAJarReachesTheJob() throws Exception {
    Path source =
        Files.writeString(
            temp.resolve("Twice.java"),
            "public class Twice extends org.apache.flink.table.functions.ScalarFunction { public Long eval(Long n) { return 2 * n; } }");
    Path jar = temp.resolve("twice.jar");
    tool("javac", "-proc:none", "-cp", System.getProperty("java.class.path"), source.toString());
    tool("jar", "cf", jar.toString(), "-C", temp.toString(), "Twice.class");

    assertThat(
            run(
                "CREATE TEMPORARY SYSTEM FUNCTION twice AS 'Twice' USING JAR '%s'; SELECT twice(legs) FROM pets"
                    .formatted(jar)))
        .contains(" 8 |", " 4 |");
  }

  @Test
  void aStreamingQueryThatRestartsShowsEachRowOnce() {
    String table =
        run(
            """
            CREATE TEMPORARY TABLE counting (n INT) WITH ('connector' = 'datagen', 'rows-per-second' = '200',
              'fields.n.kind' = 'sequence', 'fields.n.start' = '1', 'fields.n.end' = '400', 'scan.parallelism' = '1');
            CREATE TEMPORARY SYSTEM FUNCTION fails_once AS '%s';
            SET 'execution.runtime-mode' = 'streaming'; SET 'execution.checkpointing.interval' = '100 ms';
            SET 'restart-strategy.type' = 'fixed-delay'; SET 'restart-strategy.fixed-delay.delay' = '0 s';
            SELECT fails_once(n) FROM counting;
            RESET"""
                .formatted(FailsOnce.class.getName()));

    assertThat(FailsOnce.FAILED).isTrue();
    assertThat(table.lines().filter(line -> line.startsWith("| +I")))
        .hasSize(400)
        .doesNotHaveDuplicates();
  }

  public static final class FailsOnce extends ScalarFunction {
    static final AtomicBoolean FAILED = new AtomicBoolean();

    public Integer eval(Integer n) {
      if (n == 300 && !FAILED.getAndSet(true)) {
        throw new IllegalStateException("A passing fault");
      }
      return n;
    }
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
  void whenAStatementStreamsAllItsTopicsDoUnlessHintedOtherwise() {
    LocalKafka kafka = LocalKafka.shared();
    String hinted = kafka.newTopic("hinted", 1);
    String plain = kafka.newTopic("plain", 1);
    kafka.send(hinted, "a", "b");
    kafka.send(plain, "a");
    run(
        "CREATE CATALOG joined WITH ('type' = 'kafka', 'properties.bootstrap.servers' = '%s', 'properties.group.id' = 'theirs')"
            .formatted(kafka.bootstrapServers()));

    try (Result result =
        session.execute(
            "SELECT p.`offset` FROM joined.kafka.%s /*+ OPTIONS('stream' = 'true') */ h JOIN joined.kafka.%s p USING (`value`)"
                .formatted(hinted, plain))) {
      assertThat(result.hasNext()).isTrue();
      result.next();
      kafka.send(plain, "b");

      assertThat(result.hasNext()).isTrue();
      assertThat(result.cells(result.next())).containsExactly("1");
    }
    String count = "SELECT COUNT(*) FROM joined.kafka." + plain;
    assertThat(run(count)).contains(" 2 |");
    assertThat(
            run(
                "SET 'execution.runtime-mode' = 'streaming'; %s /*+ OPTIONS('stream' = 'false') */; RESET 'execution.runtime-mode'"
                    .formatted(count)))
        .contains("| +U |", " 2 |");
    assertThat(run("SELECT group_id FROM joined.`cluster`.consumer_groups"))
        .doesNotContain("theirs");
  }

  @Test
  void aStatementSetStreamsAsAWhole() throws Exception {
    LocalKafka kafka = LocalKafka.shared();
    String in = kafka.newTopic("in", 1);
    String out = kafka.newTopic("out", 1);
    kafka.send(in, "early");
    String started =
        """
        CREATE CATALOG whole WITH ('type' = 'kafka', 'properties.bootstrap.servers' = '%s');
        CREATE TEMPORARY TABLE slow WITH ('rows-per-second' = '1') LIKE endless;
        SET 'table.dml-sync' = 'false';
        BEGIN STATEMENT SET;
        INSERT INTO whole.kafka.%s SELECT `key`, `value` FROM whole.kafka.%s;
        INSERT INTO nowhere TABLE slow;
        END;
        RESET 'table.dml-sync'"""
            .formatted(kafka.bootstrapServers(), out, in);
    run(started);
    while (kafka.values(out).isEmpty()) {
      Thread.sleep(50);
    }
    kafka.send(in, "late");
    while (kafka.values(out).size() < 2) {
      Thread.sleep(50);
    }

    assertThat(kafka.values(out)).containsExactly("early", "late");
    String job =
        run("SHOW JOBS").lines().filter(line -> line.contains(out)).findAny().orElseThrow();
    run("STOP JOB '%s'".formatted(job.split("\\|")[1].strip()));
    awaitJobsRunning(false);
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

    // The error's advice.
    run("ALTER CATALOG telling SET ('password' = '${file:/secrets:password}')");
    assertThat(temp.resolve("store/telling.yaml")).content().contains("/secrets", "ann");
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

  private static void tool(String name, String... arguments) {
    assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }

  private static void awaitJobsRunning(boolean running) throws InterruptedException {
    while (run("SHOW JOBS").lines().anyMatch(job -> job.matches(".*nowhere.*RUNNING.*"))
        != running) {
      Thread.sleep(50);
    }
  }

  private static String run(String script) {
    return sql.run(script);
  }
}
