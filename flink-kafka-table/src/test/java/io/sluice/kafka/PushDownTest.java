package io.sluice.kafka;

import static io.sluice.kafka.TestTopic.KAFKA;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.RandomData;
import io.sluice.testing.Sql;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.table.api.ExplainDetail;
import org.apache.flink.types.Row;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Push-down reads less, and never changes an answer. */
class PushDownTest {
  private static final String COLUMNS =
      """
      id INT, n TINYINT, price DECIMAL(6, 2), wide DECIMAL(30, 2), ratio DOUBLE, f FLOAT, word STRING, flag BOOLEAN,
      due DATE, seen TIMESTAMP(6), r ROW<x INT, y STRING>,
      p INT METADATA FROM 'partition' VIRTUAL, o BIGINT METADATA FROM 'offset' VIRTUAL,
      ts TIMESTAMP_LTZ(3) METADATA FROM 'timestamp', tp STRING METADATA FROM 'topic' VIRTUAL""";
  private static final List<String> WORDS = List.of("", "a", "ab", "b c", "é", "Z");

  /** Three partitions of 100 records, a second apart; in the last the times are shuffled. */
  private static final TestTopic TOPIC = fill();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          p = 1 AND o BETWEEN 50 AND 59                       | 10  | 10
          p IN (0, 2) AND (o < 3 OR o = 4)                    | 8   | 10
          (p = 0 AND o >= 98) OR (p = 1 AND o <= 0)           | 3   | 3
          o > 5000                                            | 0   | 0
          o < 5000 AND o > -5 AND p <> 2                      | 200 | 200
          p = 7                                               | 0   | 0
          tp = 'other'                                        | 0   | 0
          p < 2 AND ts >= TO_TIMESTAMP_LTZ(90000, 3)          | 20  | 20
          p = 0 AND ts < TO_TIMESTAMP_LTZ(10000, 3)           | 10  | 100
          p = 0 AND ts > TIMESTAMP '1970-01-01 09:01:34'      | 5   | 5
          p = 0 OR id = 150                                   | 101 | 300
          """)
  void fetchesOnlyWhatCanMatch(String condition, int rows, int fetched) {
    Sql sql = TOPIC.declare(Sql.batch("table.local-time-zone", "Asia/Tokyo"), COLUMNS);

    assertThat(sql.rows("SELECT id FROM t WHERE " + condition)).hasSize(rows);
    assertThat(sql.sourceCounter("numRecordsIn")).isEqualTo(fetched);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void randomFiltersGiveTheSameRowsAsWithoutPushDown(int seed) {
    RandomData data = new RandomData(seed);
    List<String> conditions = Stream.generate(() -> condition(data, 2)).limit(12).toList();
    assertSameAsWithoutPushDown(conditions);
  }

  private static void assertSameAsWithoutPushDown(List<String> conditions) {
    Sql sql =
        Sql.batch(
            "table.local-time-zone", "Asia/Tokyo", "table.optimizer.reuse-source-enabled", "false");
    TOPIC.declare(sql, COLUMNS);
    // In the SELECT list a condition is not pushed down.
    List<String> expected = new ArrayList<>();
    for (Row row : sql.rows("SELECT id, " + String.join(", ", conditions) + " FROM t")) {
      IntStream.range(0, conditions.size())
          .filter(i -> Boolean.TRUE.equals(row.getField(i + 1)))
          .forEach(i -> expected.add(conditions.get(i) + ": " + row.getField(0)));
    }

    String union =
        IntStream.range(0, conditions.size())
            .mapToObj(i -> "SELECT %d, id FROM t WHERE %s".formatted(i, conditions.get(i)))
            .collect(Collectors.joining(" UNION ALL "));

    assertThat(
            sql.rows(union).stream()
                .map(row -> conditions.get(row.getFieldAs(0)) + ": " + row.getField(1))
                .sorted())
        .containsExactlyElementsOf(expected.stream().sorted().toList());
  }

  /** The planner gives each filter to the source, and takes it back in another form. */
  @Test
  void filtersOfEveryKindComeBackUnchanged() {
    assertSameAsWithoutPushDown(
        List.of(
            "f = CAST(0.1 AS FLOAT)",
            "ratio = 0.1e0 + 0.2e0 OR ratio = 1.1e0",
            "wide * 0.333333333333333333 > 11.08333333333333332",
            "word IS NOT DISTINCT FROM CAST(NULL AS STRING)",
            "word IN ('a', 'b c', 'ab')",
            "word = CAST('a' AS CHAR(2))",
            "word LIKE 'b#_c' ESCAPE '#' OR word SIMILAR TO '(a|é)'",
            "word NOT LIKE '%b%'",
            "ENCODE(word, 'UTF-8') = x'6162'",
            "seen > TIMESTAMP '1970-01-01 00:00:50.000499999'",
            "seen + INTERVAL '0.001' SECOND > TIMESTAMP '1970-01-01 00:00:50.001'",
            "due + INTERVAL '1-1' YEAR TO MONTH > DATE '1971-03-01'",
            "due - INTERVAL '10' DAY < DATE '1970-01-05'",
            "EXTRACT(DAY FROM due) = 7",
            "FLOOR(seen TO MINUTE) = TIMESTAMP '1970-01-01 00:01:00'",
            "TIMESTAMPDIFF(SECOND, seen, TIMESTAMP '1970-01-01 00:01:00') > 55",
            "CAST(seen AS TIME) > TIME '00:01:30'",
            "CAST(ts AS DATE) = DATE '1970-01-01' AND o > 90",
            "COALESCE(n, 99) / 2 = 49 AND MOD(id, 2) = 0",
            "TRY_CAST(word AS INT) IS NULL AND id < 5",
            "SUBSTRING(word FROM 2 FOR 1) = 'b' OR CHAR_LENGTH(word) = 0",
            "ROUND(price, 1) = 7.3 OR LOG(2, n + 1) = 3",
            "n NOT IN (1, 2, NULL)",
            "(n > 5) IS UNKNOWN",
            "n BETWEEN SYMMETRIC 9 AND 7"));
  }

  @Test
  void aPayloadFilterDropsRowsInTheSource() {
    Sql sql = TOPIC.declare(Sql.batch(), COLUMNS);
    String query = "SELECT id, r FROM t WHERE t.r.x = 42 AND id < 200";

    assertThat(sql.explain(query)).containsPattern("filter=\\[[^]]*42");
    assertThat(sql.rows(query)).hasSize(2);
    assertThat(sql.sourceCounter("numRecordsOut")).isEqualTo(2);
  }

  /** The manual's way round a count for which Flink asks for every column. */
  @Test
  void aCountWithAFilterClauseConvertsOnlyItsColumns() {
    TestTopic topic = TestTopic.of("{'total':9,'qty':'many'}", "{'total':1,'qty':1}");
    for (Sql sql : List.of(Sql.batch(), Sql.streaming())) {
      topic.declare(sql, "qty INT, total INT", "scan.bounded.mode", "latest-offset");

      assertThat(sql.error("SELECT COUNT(*) FROM t WHERE total > 5")).contains("'qty'");
      assertThat(sql.lines("SELECT COUNT(*) FILTER (WHERE total > 5) FROM t")).containsExactly("1");
      assertThat(sql.lines("SELECT COUNT(total) FROM t WHERE total > 5")).containsExactly("1");
    }
  }

  @Test
  void aLimitStopsTheFetchEvenOfAnEndlessScan() {
    Sql sql = TOPIC.declare(Sql.streaming(), COLUMNS);

    assertThat(sql.rows("SELECT id FROM t LIMIT 7")).hasSize(7);
    assertThat(sql.sourceCounter("numRecordsIn")).isEqualTo(7);
  }

  @Test
  void aLimitCountsRowsNotRecords() {
    Sql sql =
        TestTopic.of(null, "broken", "[]", "{'id':1}", "{'id':2}", "{'id':3}")
            .declare(Sql.batch(), "id INT", "scan.on-error", "skip");
    assertThat(sql.lines("SELECT id FROM t LIMIT 2")).containsExactly("1", "2");
  }

  @Test
  void thePlannerIsToldHowManyRowsThereAre() {
    Sql sql = TOPIC.declare(Sql.batch(), COLUMNS);
    assertThat(sql.tables().explainSql("SELECT * FROM t", ExplainDetail.ESTIMATED_COST))
        .contains("rowcount = 300.0");
  }

  @Test
  void anEndlessScanIsNotPruned() {
    Sql sql = TOPIC.declare(Sql.streaming(), COLUMNS);

    assertThat(sql.firstLines("SELECT id FROM t WHERE p = 0 AND o = 99", 1)).containsExactly("99");
    assertThat(sql.sourceCounter("numRecordsIn")).isGreaterThanOrEqualTo(100);
  }

  @Test
  void anUpperTimeBoundPrunesOnlyFromRecordsThatTheBrokerStamped() throws Exception {
    TestTopic topic = TestTopic.create(1, Map.of("retention.ms", "-1"));
    KAFKA.send(
        List.of(
            topic.record(0, 9000L, null, "{'id':0}"), topic.record(0, 1000L, null, "{'id':1}")));
    AlterConfigOp stamp =
        new AlterConfigOp(
            new ConfigEntry("message.timestamp.type", "LogAppendTime"), AlterConfigOp.OpType.SET);
    KAFKA
        .admin()
        .incrementalAlterConfigs(
            Map.of(new ConfigResource(ConfigResource.Type.TOPIC, topic.name()), List.of(stamp)))
        .all()
        .get();
    // The broker learns of the change a moment after the controller, and before any later topic.
    TestTopic.create(1);
    Sql sql = topic.declare(Sql.batch(), COLUMNS);

    assertThat(sql.lines("SELECT id FROM t WHERE ts < TO_TIMESTAMP_LTZ(2000, 3)"))
        .containsExactly("1");

    topic.send(0, null, "{'id':2}").send(0, null, "{'id':3}");
    assertThat(sql.lines("SELECT id FROM t WHERE ts < TO_TIMESTAMP_LTZ(10000, 3)"))
        .containsExactly("0", "1");
    assertThat(sql.sourceCounter("numRecordsIn")).isEqualTo(2);
  }

  private static String condition(RandomData data, int depth) {
    Random random = data.random();
    if (depth > 0 && random.nextInt(3) > 0) {
      String both =
          "(%s %s %s)"
              .formatted(
                  condition(data, depth - 1),
                  data.pick(List.of("AND", "OR")),
                  condition(data, depth - 1));
      return random.nextInt(5) == 0 ? "(NOT " + both + ")" : both;
    }
    int n = random.nextInt(-3, 104);
    String time = "%02d:%02d".formatted(Math.abs(n) / 60, Math.abs(n) % 60);
    List<String> tests =
        List.of(
            "o ? " + n,
            n + " ? o",
            "o ? " + n + ".5",
            "o BETWEEN " + n + " AND " + (n + 9),
            "o IN (3, 50, " + n + ")",
            "p ? " + n % 4,
            "p NOT IN (0, " + n % 4 + ")",
            "tp ? 'u'",
            "tp LIKE 't%'",
            "ts ? TO_TIMESTAMP_LTZ(" + Math.abs(n) * 1000 + ", 3)",
            "ts ? TIMESTAMP '1970-01-01 09:" + time + "'",
            "CAST(ts AS TIMESTAMP(3)) ? TIMESTAMP '1970-01-01 09:" + time + "'",
            "n ? " + n * 3,
            "CAST(n AS DOUBLE) ? " + n,
            "price ? " + n + ".255",
            "price ? " + n,
            "CAST(price AS INT) ? " + n,
            "wide ? " + n + ".25",
            "ratio ? " + n / 10.0,
            "f ? " + n / 10.0,
            "f ? " + n + "e-1",
            "word ? '" + data.pick(WORDS) + "'",
            "word LIKE '%b_c'",
            "word IS NULL",
            "flag",
            "NOT flag",
            "flag IS NOT TRUE",
            "due ? DATE '1970-02-01'",
            "seen ? TIMESTAMP '1970-01-01 00:" + time + ".000500'",
            "seen ? TO_TIMESTAMP_LTZ(" + (n * 1000 - 9 * 3_600_000) + ", 3)",
            "t.r.x ? " + n,
            "t.r.y IS NOT NULL");
    return "("
        + data.pick(tests).replace("?", data.pick(List.of("<", "<=", "=", "<>", ">=", ">")))
        + ")";
  }

  private static TestTopic fill() {
    TestTopic topic = TestTopic.create(3, Map.of("retention.ms", "-1"));
    List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
    for (int id = 0; id < 300; id++) {
      int i = id % 100;
      String value =
          id % 17 == 16
              ? "{'id':%d}".formatted(id)
              : "{'id':%d,'n':%d,'price':%d.25,'wide':%d.25,'ratio':%s,'f':%s,'word':'%s','flag':%b,'due':'%s','seen':'%s','r':{'x':%d}}"
                  .formatted(
                      id,
                      i,
                      i,
                      i,
                      i / 10.0,
                      i / 10.0,
                      WORDS.get(id % WORDS.size()),
                      id % 3 == 0,
                      LocalDate.ofEpochDay(i),
                      LocalDateTime.ofEpochSecond(i, id / 100 * 500_000, ZoneOffset.UTC),
                      i);
      records.add(topic.record(id / 100, (id < 200 ? i : i * 37 % 100) * 1000L, null, value));
    }
    KAFKA.send(records);
    return topic;
  }
}
