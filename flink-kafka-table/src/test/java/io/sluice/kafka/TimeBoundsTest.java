package io.sluice.kafka;

import static io.sluice.kafka.TestTopic.KAFKA;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Sql;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.flink.runtime.testutils.CommonTestUtils;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Bounds by time go by the records, also where the broker's own look-up by time does not. */
class TimeBoundsTest {
  private static final String COLUMNS = "id INT, ts TIMESTAMP_LTZ(3) METADATA FROM 'timestamp'";

  @Test
  void aCompactedTopicWhoseFirstSegmentIsEmptied() throws Exception {
    TestTopic topic =
        TestTopic.create(
            1,
            Map.of(
                "cleanup.policy", "compact",
                "segment.bytes", Integer.toString(1 << 20),
                "min.cleanable.dirty.ratio", "0"));
    String padding = "x".repeat(1000);
    KAFKA.send(
        IntStream.range(0, 4000)
            .mapToObj(
                id ->
                    topic.record(
                        0,
                        1000L * id,
                        "key " + id % 1000,
                        "{'id':%d,'p':'%s'}".formatted(id, padding)))
            .toList());
    AlterConfigOp cleanSoon =
        new AlterConfigOp(
            new ConfigEntry("log.cleaner.backoff.ms", "200"), AlterConfigOp.OpType.SET);
    KAFKA
        .admin()
        .incrementalAlterConfigs(
            Map.of(new ConfigResource(ConfigResource.Type.BROKER, ""), List.of(cleanSoon)))
        .all()
        .get();
    CommonTestUtils.waitUntilCondition(() -> brokerFinds(topic, 1) < 0);
    Sql sql = topic.declare(Sql.batch(), COLUMNS);

    assertThat(ids(sql, "WHERE ts > TO_TIMESTAMP_LTZ(1, 3) AND id >= 3000")).hasSize(1000);
    assertThat(ids(sql, "WHERE ts >= TO_TIMESTAMP_LTZ(3998000, 3)"))
        .containsExactly("3998", "3999");
    assertThat(ids(sql, hint("startup", 3_997_500))).containsExactly("3998", "3999");
    assertThat(ids(sql, hint("bounded", 3_002_000) + " WHERE id >= 3000"))
        .containsExactly("3000", "3001");

    assertThat(ids(sql, "WHERE ts > TO_TIMESTAMP_LTZ(3999000, 3)")).isEmpty();
    assertThat(sql.sourceCounter("numRecordsIn")).isZero();
  }

  @Test
  void aSegmentWhoseLatestRecordHasBeenDeleted() throws Exception {
    TestTopic topic = TestTopic.create(1, Map.of("segment.bytes", Integer.toString(1 << 20)));
    String large = "{'id':%d,'p':'" + "x".repeat(600_000) + "'}";
    KAFKA.send(List.of(topic.record(0, 9000L, null, "{'id':0}")));
    KAFKA.send(List.of(topic.record(0, 1000L, null, large.formatted(1))));
    KAFKA.send(List.of(topic.record(0, 8000L, null, large.formatted(2))));
    KAFKA
        .admin()
        .deleteRecords(Map.of(new TopicPartition(topic.name(), 0), RecordsToDelete.beforeOffset(1)))
        .all()
        .get();
    Sql sql = topic.declare(Sql.batch(), COLUMNS);

    assertThat(ids(sql, "WHERE ts > TO_TIMESTAMP_LTZ(5000, 3)")).containsExactly("2");
    assertThat(ids(sql, hint("startup", 5000))).containsExactly("2");
  }

  /** A marker has the broker's clock, which is later than every record here. */
  @Test
  void markersAndAbortedRecordsNeitherStartNorEndAScan() throws Exception {
    TestTopic topic = TestTopic.create(1);
    try (Producer<byte[], byte[]> producer =
        KAFKA.newProducer(Map.of("transactional.id", topic.name()))) {
      producer.initTransactions();
      for (int id : new int[] {1, 9, 2, 5, 3}) {
        producer.beginTransaction();
        producer.send(topic.record(0, id * 1000L, null, "{'id':" + id + "}")).get();
        if (id == 9) {
          producer.abortTransaction();
        } else {
          producer.commitTransaction();
        }
      }
    }
    assertThat(topic.contents()).hasSize(4);
    Sql sql = topic.declare(Sql.batch(), COLUMNS);

    assertThat(ids(sql, hint("bounded", 4000))).containsExactly("1", "2");
    assertThat(ids(sql, hint("bounded", 7000))).containsExactly("1", "2", "5", "3");
    assertThat(ids(sql, hint("startup", 4000))).containsExactly("5", "3");
    assertThat(ids(sql, hint("startup", 7000))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          batch     | ts > CURRENT_TIMESTAMP - INTERVAL '1' HOUR                     | 30 10     | 2
          streaming | ts > CURRENT_TIMESTAMP - INTERVAL '1' HOUR                     | 30 10     | 2
          batch     | NOW() - INTERVAL '20' MINUTE <= ts                             | 10        | 1
          batch     | ts >= TIMESTAMPADD(HOUR, -2, CURRENT_TIMESTAMP)                | 90 30 10  | 3
          batch     | ts BETWEEN NOW() - INTERVAL '2' HOUR AND NOW() - INTERVAL '1' HOUR | 90    | 3
          batch     | ts < CURRENT_TIMESTAMP - INTERVAL '1' HOUR                     | 3000 90   | 4
          batch     | NOT ts > CURRENT_TIMESTAMP - INTERVAL '1' DAY                  | 3000      | 4
          """)
  void aLowerBoundRelativeToNowIsPushed(String mode, String condition, String ids, int fetched) {
    TestTopic topic = TestTopic.create(1);
    long now = System.currentTimeMillis();
    KAFKA.send(
        IntStream.of(3000, 90, 30, 10)
            .mapToObj(age -> topic.record(0, now - age * 60_000L, null, "{'id':" + age + "}"))
            .toList());
    String[] zone = {"table.local-time-zone", "America/New_York"};
    Sql sql = mode.equals("batch") ? Sql.batch(zone) : Sql.streaming(zone);
    topic.declare(sql, COLUMNS, "scan.bounded.mode", "latest-offset");

    assertThat(String.join(" ", ids(sql, "WHERE " + condition))).isEqualTo(ids);
    assertThat(sql.sourceCounter("numRecordsIn")).isEqualTo(fetched);
  }

  private static List<String> ids(Sql sql, String rest) {
    return sql.lines("SELECT id FROM t " + rest);
  }

  private static String hint(String side, long millis) {
    return "/*+ OPTIONS('scan.%s.mode' = 'timestamp', 'scan.%1$s.timestamp-millis' = '%d') */"
        .formatted(side, millis);
  }

  private static long brokerFinds(TestTopic topic, long time) throws Exception {
    TopicPartition partition = new TopicPartition(topic.name(), 0);
    return KAFKA
        .admin()
        .listOffsets(Map.of(partition, OffsetSpec.forTimestamp(time)))
        .partitionResult(partition)
        .get()
        .offset();
  }
}
