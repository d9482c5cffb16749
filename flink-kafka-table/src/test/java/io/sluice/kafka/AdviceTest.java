package io.sluice.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Sql;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Whoever does what an error about a table says has a statement that works. The formats and the
 * catalog have tests like this one; the tests of data loss follow its advice themselves.
 */
class AdviceTest {

  /** The mend is more options, in which a dash takes one away. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          SELECT | format=-                         | Set one of the options 'format'        | value.format=json
          SELECT | topic=-                          | Set one of the options 'topic'         | topic-pattern=a.*
          SELECT | json.epoch-units=millis          | epoch-unit,                            | json.epoch-units=- json.epoch-unit=millis
          SELECT | format=avro-confluent            | 'avro-confluent.url' is required       | avro-confluent.url=http://127.0.0.1:1
          SELECT | scan.on-error=dead-letter        | needs the option 'scan.dead-letter.topic' | scan.dead-letter.topic=b
          SELECT | scan.startup.mode=timestamp      | 'scan.startup.timestamp-millis'        | scan.startup.timestamp-millis=1
          SELECT | scan.bounded.mode=group-offsets  | needs the option 'properties.group.id' | properties.group.id=g
          SELECT | properties.auto.offset.reset=1h  | by_duration:<ISO-8601 duration>        | properties.auto.offset.reset=by_duration:PT1H
          SELECT | scan.startup.mode=specific-offsets scan.startup.specific-offsets=0:1 | partition:0,offset:42;partition:1,offset:300 | scan.startup.specific-offsets=partition:0,offset:42;partition:1,offset:300
          SELECT | topic=a;b scan.startup.mode=specific-offsets scan.startup.specific-offsets=partition:0,offset:1 | needs a single topic | topic=a
          SELECT | key.format=json                  | must be set together                   | key.fields=id
          SELECT | key.format=json key.fields=nope  | the physical columns are [id, n]       | key.fields=id
          SELECT | key.format=json key.fields=id key.fields-prefix=i | 'value.fields-include' = 'EXCEPT_KEY' | value.fields-include=EXCEPT_KEY
          UPSERT | format=json                      | needs the option 'key.format'          | key.format=json
          UPSERT | key.format=json key.fields=n     | or be left out                         | key.fields=-
          UPSERT | key.format=json sink.buffer-flush.max-rows=5 | 'sink.buffer-flush.interval' | sink.buffer-flush.interval=1s
          INSERT | sink.delivery-guarantee=exactly-once | 'sink.transactional-id-prefix'     | sink.transactional-id-prefix=p
          INSERT | sink.partitioner=random          | default, fixed, round-robin            | sink.partitioner=round-robin
          INSERT | json.encode.time-example.v=ISO   | such as 2000-01-01T00:00:00.000Z       | json.encode.time-example.v=2000-01-01T00:00:00.000Z
          """)
  void anOption(String kind, String options, String advice, String mend) {
    String columns = kind.equals("UPSERT") ? "id INT PRIMARY KEY NOT ENFORCED" : "id INT";
    String statement = kind.equals("SELECT") ? "SELECT * FROM %s" : "INSERT INTO %s VALUES (1, 2)";
    Sql sql = Sql.streaming("execution.checkpointing.interval", "1 min");
    TestTopic topic = new TestTopic("a");
    topic.declareAs("wrong", sql, columns + ", n INT", options(options));
    topic.declareAs("mended", sql, columns + ", n INT", options(options, mend));

    assertThat(sql.error("EXPLAIN " + statement.formatted("wrong"))).contains(advice);
    assertThat(sql.explain(statement.formatted("mended"))).contains("mended");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          json | m MAP<INT, INT> | keys of a map must be strings   | m MAP<STRING, INT>
          avro | m MAP<INT, INT> | keys of an Avro map are strings | m MAP<STRING, INT>
          avro | `a-b` INT       | only letters, digits and        | a_b INT
          """)
  void aColumnThatTheFormatCannotHold(String format, String column, String advice, String mended) {
    TestTopic topic = new TestTopic("a");
    Sql sql = topic.declare(Sql.batch(), column, "format", format);
    topic.declareAs("mended", sql, mended, "format", format);

    assertThat(sql.error("EXPLAIN SELECT * FROM t")).contains(advice);
    assertThat(sql.explain("SELECT * FROM mended")).contains("mended");
  }

  @Test
  void brokersThatDoNotAnswer() throws IOException {
    TestTopic topic = TestTopic.of("{'n':1}");
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Sql sql =
          topic.declare(
              Sql.batch(),
              "n INT",
              "properties.bootstrap.servers",
              "127.0.0.1:" + silent.getLocalPort(),
              "properties.default.api.timeout.ms",
              "300");
      sql.tables().getConfig().set("table.optimizer.source.report-statistics-enabled", "false");
      topic.declareAs("mended", sql, "n INT");

      assertThat(sql.error("SELECT n FROM t")).contains("Check 'properties.bootstrap.servers'");
      assertThat(sql.lines("SELECT n FROM mended")).containsExactly("1");
    }
  }

  @Test
  void aSinkOfSeveralTopics() {
    TestTopic topics = new TestTopic("a;b");
    Sql sql = topics.declare(Sql.batch(), "id INT");
    topics.declareAs("mended", sql, "id INT, topic STRING METADATA");

    assertThat(sql.error("EXPLAIN INSERT INTO t VALUES 1")).contains("topic STRING METADATA");
    assertThat(sql.explain("INSERT INTO mended VALUES (1, 'b')")).contains("mended");
  }

  @Test
  void aBadRecord() {
    Sql sql = TestTopic.of("{'n':1}", "{'n':'many'}", "{").declare(Sql.batch(), "n INT");
    String query = "SELECT n FROM t /*+ OPTIONS('scan.on-error' = %s) */";
    String letters =
        "'dead-letter', 'scan.dead-letter.topic' = '" + TestTopic.create(1).name() + "'";

    assertThat(sql.error("SELECT n FROM t"))
        .contains("'scan.on-error' to null, skip or dead-letter");
    assertThat(sql.lines(query.formatted("'null'"))).containsExactly("1", "null");
    assertThat(sql.lines(query.formatted("'skip'"))).containsExactly("1");
    assertThat(sql.lines(query.formatted(letters))).containsExactly("1");
  }

  @Test
  void numbersThatStandForDates() {
    TestTopic topic = TestTopic.of("{'a':'19797','b':20240315}");
    Sql sql = topic.declare(Sql.batch(), "a DATE, b DATE");
    topic.declareAs("mended", sql, "a INT, b STRING");

    assertThat(sql.error("SELECT a FROM t")).contains("as INT", "TIMESTAMPADD");
    assertThat(sql.error("SELECT b FROM t")).contains("as STRING and use TO_DATE with 'yyyyMMdd'");
    assertThat(
            sql.lines(
                "SELECT TIMESTAMPADD(DAY, a, DATE '1970-01-01'), TO_DATE(b, 'yyyyMMdd') FROM mended"))
        .containsExactly("2024-03-15, 2024-03-15");
  }

  @Test
  void aNumberThatIsADayAndAlsoAMidnightInSeconds() {
    TestTopic topic = TestTopic.of("{'v':18000}");
    Sql sql = Sql.batch("table.local-time-zone", "America/New_York");
    topic.declare(sql, "v DATE", "json.epoch-unit", "seconds");
    topic.declareAs("as_days", sql, "v DATE");
    topic.declareAs("as_seconds", sql, "v TIMESTAMP", "json.epoch-unit", "seconds");

    assertThat(sql.error("SELECT v FROM t"))
        .contains(
            "for days remove 'json.epoch-unit'", "for seconds declare the column as TIMESTAMP");
    assertThat(sql.lines("SELECT * FROM as_days, as_seconds"))
        .containsExactly("2019-04-14, 1970-01-01T00:00");
  }

  @Test
  void aNullKeyInAMapOfTheRecordsKey() {
    TestTopic topic = TestTopic.create(1);
    Sql sql =
        topic.declare(
            Sql.batch(),
            "m MAP<STRING, INT>, n INT",
            options("key.format=json key.fields=m value.fields-include=EXCEPT_KEY"));
    String insert = "INSERT INTO t %s VALUES (MAP[CAST(NULL AS STRING), 1], 2)";

    assertThat(sql.error(insert.formatted("")))
        .contains("Set 'key.json.map-null-key.mode' to DROP or LITERAL");
    sql.run(insert, "/*+ OPTIONS('key.json.map-null-key.mode' = 'LITERAL') */");
    assertThat(topic.contents()).containsExactly("0 {'m':{'null':1}} {'n':2}");
  }

  private static String[] options(String... lists) {
    return Stream.of(lists)
        .flatMap(list -> Arrays.stream(list.split("[ =]")))
        .map(part -> part.equals("-") ? null : part)
        .toArray(String[]::new);
  }
}
