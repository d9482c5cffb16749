package io.sluice.kafka;

import static io.sluice.kafka.TestTopic.KAFKA;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Sql;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.Producer;
import org.junit.jupiter.api.Test;

class WatermarkTest {
  private static final String COLUMNS =
      "unread STRING, kind STRING, ts TIMESTAMP_LTZ(3) METADATA FROM 'timestamp', WATERMARK FOR ts AS ts";
  private static final String WINDOWS =
      "SELECT SECOND(window_end), COUNT(*) FROM TUMBLE(TABLE v, DESCRIPTOR(ts), INTERVAL '10' SECONDS) GROUP BY window_start, window_end";

  @Test
  void rowsThatAFilterDropsStillMoveEventTime() {
    Sql sql =
        fill(1)
            .declare(Sql.streaming(), COLUMNS)
            .run("CREATE VIEW v AS SELECT * FROM t WHERE kind = 'kept'");
    assertThat(sql.firstLines(WINDOWS, 1)).containsExactly("10, 2");
  }

  @Test
  void emptyPartitionsAndReadersWithoutAnyDoNotHoldTheWatermarkBack() {
    Sql sql =
        fill(2)
            .declare(
                Sql.streaming("parallelism.default", "3"),
                COLUMNS,
                "scan.idle-partition-timeout",
                "200 ms");
    assertThat(sql.run("CREATE VIEW v AS SELECT * FROM t").firstLines(WINDOWS, 1))
        .containsExactly("10, 2");
  }

  @Test
  void aPartitionThatHasGoneQuietAfterTransactionsDoesNotEither() {
    TestTopic topic = fill(2);
    try (Producer<byte[], byte[]> producer =
        KAFKA.newProducer(Map.of("transactional.id", topic.name()))) {
      producer.initTransactions();
      producer.beginTransaction();
      producer.send(topic.record(1, 500L, null, "{}"));
      producer.commitTransaction();
      producer.beginTransaction();
      producer.send(topic.record(1, 600L, null, "{}"));
      producer.flush();
      producer.abortTransaction();
    }
    Sql sql = topic.declare(Sql.streaming(), COLUMNS, "scan.idle-partition-timeout", "200 ms");
    assertThat(sql.run("CREATE VIEW v AS SELECT * FROM t").firstLines(WINDOWS, 1))
        .containsExactly("10, 3");
  }

  /** Two records in the first window, and one after it, all in the first partition. */
  private static TestTopic fill(int partitions) {
    TestTopic topic = TestTopic.create(partitions, Map.of("retention.ms", "-1"));
    KAFKA.send(
        List.of(
            topic.record(0, 1000L, null, "{'kind':'kept'}"),
            topic.record(0, 2000L, null, "{'kind':'kept'}"),
            topic.record(0, 60_000L, null, "{'kind':'dropped'}")));
    return topic;
  }
}
