package io.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.localkafka.LocalKafka;
import io.sluice.script.Catalogs;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.client.cli.CliClient;
import org.apache.flink.table.client.cli.TerminalUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code sql} says of late rows and bad records. */
class DroppedRowsTest {
  private static final String STREAMING = "SET 'execution.runtime-mode' = 'streaming';";
  private static final String WINDOWS = "TUMBLE(TABLE events, DESCRIPTOR(t), INTERVAL '10' SECOND)";
  private static final String TOTALS =
      "SELECT COUNT(*) FROM " + WINDOWS + " GROUP BY k, window_start, window_end";

  @TempDir static Path temp;
  private static TestSession sql;

  /** Five events come after their time, and two records are bad. */
  @BeforeAll
  static void open() throws Exception {
    LocalKafka kafka = LocalKafka.shared();
    String topic = kafka.newTopic("events", 1);
    kafka.send(
        topic,
        IntStream.of(1, 2, 100, 3, 3, 4, 5, 6, 200)
            .mapToObj("{\"k\":1,\"s\":%d}"::formatted)
            .toArray(String[]::new));
    String mixed = kafka.newTopic("mixed", 1);
    kafka.send(mixed, "{\"k\":1,\"s\":1}", "{\"k\":\"many\",\"s\":2}", "{broken");
    Files.writeString(temp.resolve("mixed.csv"), "1,1\nmany,2\n3,3,3\n");
    sql = new TestSession(new Configuration(), Catalogs.of(null, Map.of(), temp, Map.of()));
    sql.run(
        """
        CREATE TEMPORARY TABLE events (k INT, s INT, t AS TO_TIMESTAMP_LTZ(s * 1000, 3), WATERMARK FOR t AS t)
        WITH ('connector' = 'kafka-table', 'topic' = '%s', 'format' = 'json', 'properties.bootstrap.servers' = '%s',
          'scan.bounded.mode' = 'latest-offset', 'scan.watermark.emit.strategy' = 'on-event');
        CREATE TEMPORARY TABLE mixed_topic WITH ('topic' = '%s', 'scan.on-error' = 'skip') LIKE events (EXCLUDING WATERMARKS);
        CREATE TEMPORARY TABLE mixed_file (k INT, s INT)
        WITH ('connector' = 'csv-table', 'path' = '%s', 'csv.header' = 'false', 'scan.on-error' = 'skip');
        CREATE TEMPORARY TABLE nowhere (n BIGINT) WITH ('connector' = 'blackhole');
        SET 'parallelism.default' = '1'"""
            .formatted(topic, kafka.bootstrapServers(), mixed, temp.resolve("mixed.csv")));
  }

  @AfterEach
  void reset() {
    sql.run("RESET 'execution.runtime-mode'");
  }

  @AfterAll
  static void close() {
    sql.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "5 | " + TOTALS,
        "5 | INSERT INTO nowhere " + TOTALS,
        "5 | SELECT COUNT(*) FROM HOP(TABLE events, DESCRIPTOR(t), INTERVAL '5' SECOND, INTERVAL '10' SECOND) GROUP BY window_start, window_end",
        "5 | SELECT COUNT(*) FROM SESSION(TABLE events PARTITION BY k, DESCRIPTOR(t), INTERVAL '5' SECOND) GROUP BY k, window_start, window_end",
        "5 | SELECT COUNT(*) FROM events GROUP BY TUMBLE(t, INTERVAL '10' SECOND)",
        "5 | SELECT s FROM (SELECT s, ROW_NUMBER() OVER (PARTITION BY window_start, window_end ORDER BY s) AS n FROM "
            + WINDOWS
            + ") WHERE n <= 2",
        "5 | SELECT SUM(s) OVER (PARTITION BY k ORDER BY t) FROM events",
        "5 | SELECT s FROM (SELECT s, ROW_NUMBER() OVER (PARTITION BY s ORDER BY t) AS n FROM events) WHERE n = 1",
        "5 | SELECT * FROM events MATCH_RECOGNIZE (ORDER BY t MEASURES a.s AS m PATTERN (a) DEFINE a AS a.s > 0)",
        "5 | SELECT s FROM events ORDER BY t"
      })
  void everyOperatorsLateRowsAreCounted(int late, String statement) {
    sql.run(STREAMING + statement);

    assertThat(sql.notices).last().asString().startsWith("Dropped " + late + " rows as late. ");
  }

  /** A join has the lower of two watermarks, so the late rows are sent once both have moved. */
  @Test
  void anEndlessWindowJoinTellsOfBothSidesAsItRunsAndWhenCancelled() throws Exception {
    LocalKafka kafka = LocalKafka.shared();
    String topic = kafka.newTopic("live", 1);
    kafka.send(topic, "{\"s\":1}", "{\"s\":100}");
    sql.run(
        STREAMING
            + "CREATE TEMPORARY TABLE live WITH ('topic' = '%s', 'scan.bounded.mode' = 'unbounded') LIKE events"
                .formatted(topic));
    String side = "(SELECT * FROM " + WINDOWS.replace("events", "live") + ")";

    try (Result joined =
        sql.session.execute(
            "SELECT a.s FROM %s a JOIN %s b ON a.window_start = b.window_start AND a.window_end = b.window_end"
                .formatted(side, side))) {
      assertThat(joined.hasNext()).isTrue();
      kafka.send(topic, "{\"s\":2}", "{\"s\":3}");
      while (!sql.notices.toString().contains("Dropped 4 rows as late so far.")) {
        Thread.sleep(50);
      }
    }
    assertThat(sql.notices).last().asString().startsWith("Dropped 4 rows as late. ");
  }

  @Test
  void nothingIsSaidIfNothingIsDropped() {
    assertThat(sql.run(TOTALS)).contains(" 7 |");
    assertThat(sql.notices).isEmpty();

    // The notice's advice.
    sql.run(
        STREAMING
            + "CREATE TEMPORARY TABLE patient (t AS TO_TIMESTAMP_LTZ(s * 1000, 3), WATERMARK FOR t AS t - INTERVAL '2' MINUTE) LIKE events (EXCLUDING WATERMARKS EXCLUDING GENERATED)");
    assertThat(sql.run(TOTALS.replace("events", "patient"))).contains(" 7 |");
    assertThat(sql.notices).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT k FROM mixed_topic",
        "INSERT INTO nowhere SELECT k FROM mixed_file",
        STREAMING + "SELECT k FROM mixed_file",
        STREAMING + "INSERT INTO nowhere SELECT k FROM mixed_topic"
      })
  void skippedRecordsAreCounted(String script) {
    sql.run(script);

    assertThat(sql.notices).last().asString().startsWith("Skipped 2 records as bad. ");
  }

  @Test
  void aRecordThatGivesARowWithNullIsNotSkipped() {
    sql.run("SELECT k FROM mixed_topic /*+ OPTIONS('scan.on-error' = 'null') */");

    assertThat(sql.notices).singleElement().asString().startsWith("Skipped 1 record as bad. ");
  }

  @Test
  void theInteractiveClientTellsAfterEachStatement() {
    String typed =
        "SELECT k FROM mixed_file;\nINSERT INTO nowhere SELECT k FROM mixed_file;\nQUIT;\n";
    sql.notices.clear();
    try (CliClient client =
        new CliClient(
            () ->
                TerminalUtils.createDumbTerminal(
                    new ByteArrayInputStream(typed.getBytes(UTF_8)), new ByteArrayOutputStream()),
            new Shell(sql.session),
            temp.resolve("history"))) {
      client.executeInInteractiveMode();
    }
    assertThat(sql.notices).hasSize(2).allMatch(line -> line.startsWith("Skipped 2 records"));
  }
}
