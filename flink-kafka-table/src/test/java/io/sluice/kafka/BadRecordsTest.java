package io.sluice.kafka;

import static io.sluice.kafka.TestTopic.KAFKA;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.core.scan.ScanGate;
import io.sluice.testing.Sql;
import java.io.StringWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.Appender;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.appender.WriterAppender;
import org.apache.logging.log4j.core.config.Configurator;
import org.junit.jupiter.api.Test;

/** The four modes of {@code scan.on-error}. */
class BadRecordsTest {
  private static final String COLUMNS = "id INT, qty INT";
  private static final TestTopic MIXED =
      TestTopic.of("{'id':1,'qty':5}", "{'id':2,'qty':'many'}", "{'id':3,'qt", "{'id':4}");

  @Test
  void failNamesThePlaceTheColumnTheValueAndTheOption() {
    Sql sql = MIXED.declare(Sql.batch(), COLUMNS);
    String place = "topic " + MIXED.name() + ", partition 0, offset ";

    assertThat(sql.error("SELECT qty FROM t"))
        .contains(place + "1: column 'qty' is INT but got \"many\"", "scan.on-error");
    assertThat(sql.error("SELECT id FROM t")).contains(place + "2: it is not valid JSON");
  }

  @Test
  void nullKeepsTheRowAndCountsIt() {
    Sql sql = MIXED.declare(Sql.batch(), COLUMNS, "json.ignore-parse-errors", "true");

    assertThat(sql.lines("SELECT * FROM t")).containsExactly("1, 5", "2, null", "4, null");
    assertThat(sql.sourceCounter("numRecordsWithBadValue")).isEqualTo(1);
    assertThat(sql.sourceCounter("numBrokenRecords")).isEqualTo(1);
    assertThat(sql.sourceCounter("numRecordsInErrors")).isEqualTo(2);
  }

  @Test
  void nullSkipsARowWithABadKeyWhetherItIsReadOrNot() {
    Sql sql =
        TestTopic.create(1)
            .send(0, "{'k':1}", "{'id':1}")
            .send(0, "{'k':'x'}", "{'id':2}")
            .send(0, "{", "{'id':3}")
            .declare(
                Sql.batch(),
                "k INT, id INT",
                "scan.on-error",
                "null",
                "key.format",
                "json",
                "key.fields",
                "k",
                "value.fields-include",
                "EXCEPT_KEY");
    assertThat(sql.lines("SELECT id FROM t")).containsExactly("1");
  }

  @Test
  void skipGivesTheSameRowsWhateverIsSelected() {
    Sql sql = MIXED.declare(Sql.batch(), COLUMNS, "scan.on-error", "skip");
    assertThat(sql.lines("SELECT id FROM t WHERE id > 0")).containsExactly("1", "4");
    assertThat(sql.lines("SELECT COUNT(*) FROM t")).containsExactly("2");
  }

  @Test
  void afterTheFirstTenOneIsLoggedEveryTenSeconds() {
    TestTopic topic = TestTopic.create(1);
    KAFKA.send(topic.name(), Collections.nCopies(500, "broken").toArray(String[]::new));
    Sql sql = topic.declare(Sql.batch(), COLUMNS, "scan.on-error", "skip");
    StringWriter log = new StringWriter();
    Appender capture = WriterAppender.newBuilder().setName("capture").setTarget(log).build();
    capture.start();
    LoggerContext logging = LoggerContext.getContext(false);
    Configurator.setLevel(ScanGate.class, Level.WARN);
    logging.getLogger(ScanGate.class.getName()).addAppender(capture);

    Instant start = Instant.now();
    try {
      assertThat(sql.rows("SELECT * FROM t")).isEmpty();
    } finally {
      logging.reconfigure();
    }

    long intervals = Duration.between(start, Instant.now()).toSeconds() / 10;
    assertThat(log.toString().lines().filter(line -> line.contains(topic.name() + ",")).count())
        .isBetween(10L, 10 + intervals);
    assertThat(sql.sourceCounter("numBrokenRecords")).isEqualTo(500);
  }

  @Test
  void aDeadLetterIsItsRecordWithItsPlaceAndReason() {
    TestTopic topic = TestTopic.create(1);
    TestTopic dead = new TestTopic(topic.name() + "-dead");
    ProducerRecord<byte[], byte[]> bad =
        topic.record(0, null, "key", "[{'id':1,'qty':1.5},{'id':2},{'qty':[]}]");
    bad.headers().add("trace", "x".getBytes(UTF_8));
    KAFKA.send(List.of(bad));
    Sql sql =
        topic.declare(
            Sql.batch(),
            COLUMNS,
            "scan.on-error",
            "dead-letter",
            "scan.dead-letter.topic",
            dead.name());

    assertThat(sql.lines("SELECT id FROM t WHERE id > 1")).containsExactly("2");

    assertThat(dead.contents()).containsExactly("0 key " + TestTopic.text(bad.value()));
    assertThat(KAFKA.records(dead.name()).get(0).headers())
        .map(header -> header.key() + "=" + TestTopic.text(header.value()))
        .contains(
            "trace=x", "sluice.topic=" + topic.name(), "sluice.partition=0", "sluice.offset=0")
        .anyMatch(header -> header.startsWith("sluice.reason=column 'qty'"));
  }

  @Test
  void aDeadLetterIsStoredBeforeTheCheckpointThatPassesIt() throws Exception {
    TestTopic dead = TestTopic.create(1);
    Sql sql = Sql.streaming("execution.checkpointing.interval", "100 ms");
    // The producer would hold the letters back for an hour, were they not flushed.
    MIXED.declare(
        sql,
        COLUMNS,
        "scan.on-error",
        "dead-letter",
        "scan.dead-letter.topic",
        dead.name(),
        "properties.linger.ms",
        "3600000",
        "properties.delivery.timeout.ms",
        "7200000");

    // Rows reach the client only with a completed checkpoint.
    try (CloseableIterator<Row> rows =
        sql.tables().executeSql("SELECT id FROM t WHERE id = 4").collect()) {
      rows.next();
      assertThat(dead.contents()).hasSize(2);
    }
  }

  @Test
  void aDeadLetterThatCannotBeStoredFailsTheQuery() {
    TestTopic dead = TestTopic.create(1, Map.of("cleanup.policy", "compact"));
    Sql sql =
        MIXED.declare(
            Sql.batch(),
            COLUMNS,
            "scan.on-error",
            "dead-letter",
            "scan.dead-letter.topic",
            dead.name());
    assertThat(sql.error("SELECT * FROM t")).contains("Could not write a dead letter");
  }
}
