package io.sluice.kafka;

import static io.sluice.kafka.TestTopic.KAFKA;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Sql;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.flink.connector.kafka.sink.KafkaPartitioner;
import org.apache.flink.runtime.testutils.CommonTestUtils;
import org.apache.flink.table.data.RowData;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SinkTest {
  private static final String SIX_ROWS = "INSERT INTO t VALUES 0, 1, 2, 3, 4, 5";

  /** A user's own partitioner. */
  public static final class ByRemainder implements KafkaPartitioner<RowData> {
    private static final long serialVersionUID = 1L;

    @Override
    public int partition(RowData row, byte[] key, byte[] value, String topic, int[] partitions) {
      return partitions[row.getInt(0) % 2];
    }
  }

  @ParameterizedTest
  @CsvSource({
    "fixed, 000000",
    "round-robin, 001122",
    "io.sluice.kafka.SinkTest$ByRemainder, 000111"
  })
  void partitioners(String partitioner, String partitions) {
    TestTopic topic = TestTopic.create(3);
    topic.declare(Sql.batch(), "id INT", "sink.partitioner", partitioner).run(SIX_ROWS);
    assertThat(
            topic.contents().stream()
                .map(record -> record.substring(0, 1))
                .collect(Collectors.joining()))
        .isEqualTo(partitions);
  }

  @Test
  void keysGoWhereKafkasOwnProducerPutsThem() {
    TestTopic topic = TestTopic.create(3);
    topic
        .declare(
            Sql.batch(), "id INT", "key.format", "raw", "key.fields", "id", "sink.parallelism", "2")
        .run(SIX_ROWS);
    assertThat(KAFKA.records(topic.name()))
        .hasSize(6)
        .allMatch(
            record -> record.partition() == Utils.toPositive(Utils.murmur2(record.key())) % 3);
  }

  @Test
  void writesEachRowsTopicHeadersAndTimestamp() {
    TestTopic one = TestTopic.create(1);
    TestTopic two = TestTopic.create(1, Map.of("retention.ms", "-1"));
    Sql sql =
        one.declare(
            Sql.batch(),
            "ts TIMESTAMP_LTZ(3) METADATA FROM 'timestamp', id INT, topic STRING METADATA, headers MAP<STRING, BYTES> METADATA",
            "topic",
            one.name() + ";" + two.name());
    String insert =
        "INSERT INTO t SELECT TO_TIMESTAMP_LTZ(1500, 3), 1, '%s', MAP['trace', CAST('x' AS BYTES)]";

    sql.run(insert, two.name());

    assertThat(one.contents()).isEmpty();
    ConsumerRecord<byte[], byte[]> record = KAFKA.records(two.name()).get(0);
    assertThat(record.timestamp()).isEqualTo(1500);
    assertThat(record.value()).asString(UTF_8).isEqualTo("{\"id\":1}");
    assertThat(record.headers().lastHeader("trace").value()).asString(UTF_8).isEqualTo("x");
    assertThat(sql.error(insert.formatted("stranger")))
        .contains("'stranger', which is not among this table's topics");
  }

  @ParameterizedTest
  @CsvSource({
    "none, incrementing",
    "at-least-once, incrementing",
    "exactly-once, incrementing",
    "exactly-once, pooling"
  })
  void eachGuaranteeWorksOnADefaultBroker(String guarantee, String naming) throws Exception {
    TestTopic topic = TestTopic.create(1);
    topic
        .declare(
            Sql.batch(),
            "id INT",
            "sink.delivery-guarantee",
            guarantee,
            "sink.transactional-id-prefix",
            topic.name(),
            "sink.transaction-naming-strategy",
            naming)
        .run(SIX_ROWS);
    CommonTestUtils.waitUntilCondition(() -> !topic.contents().isEmpty());
    assertThat(topic.contents()).hasSize(6);
  }

  @Test
  void exactlyOnceIsRefusedWhereNothingCouldCommit() {
    TestTopic topic = TestTopic.create(1);
    String[] options = {
      "sink.delivery-guarantee", "exactly-once", "sink.transactional-id-prefix", "p"
    };
    String endless = "INSERT INTO t SELECT id + 1 FROM t";

    assertThat(topic.declare(Sql.streaming(), "id INT", options).error(endless))
        .contains("execution.checkpointing.interval", "never ends");
    assertThat(
            topic
                .declare(
                    Sql.streaming("execution.checkpointing.interval", "1 h"), "id INT", options)
                .error(endless))
        .contains("properties.transaction.timeout.ms");
  }

  @Test
  void aChangelogFormatIsWrittenWithItsKinds() {
    TestTopic topic = TestTopic.create(1);
    topic
        .declare(Sql.streaming(), "n BIGINT", "format", "debezium-json")
        .run("INSERT INTO t SELECT COUNT(*) FROM (VALUES 1, 2)");
    assertThat(topic.contents())
        .map(record -> record.replaceAll(".*'op':'(.)'.*", "$1"))
        .containsExactly("c", "d", "c");
  }

  @Test
  void batchesAreSplitForATopicThatTakesOnlySmallOnes() {
    TestTopic topic = TestTopic.create(1, Map.of("max.message.bytes", "2000"));
    // A new producer's small batch could overtake a refused one, which the broker then never takes.
    Sql sql =
        topic.declare(
            Sql.batch(), "id INT", "properties.max.in.flight.requests.per.connection", "1");
    sql.run("CREATE TABLE g (id INT) WITH ('connector' = 'datagen', 'number-of-rows' = '3000')")
        .run("INSERT INTO t SELECT * FROM g");
    assertThat(topic.contents()).hasSize(3000);
  }

  @Test
  void aRecordThatTheBrokerRefusesFailsTheJob() {
    TestTopic topic = TestTopic.create(1, Map.of("max.message.bytes", "200"));
    assertThat(
            topic.declare(Sql.batch(), "s STRING").error("INSERT INTO t SELECT REPEAT('x', 1000)"))
        .contains("larger than");
  }
}
