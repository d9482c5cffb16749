package io.sluice.kafka;

import static io.sluice.kafka.TestTopic.KAFKA;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Sql;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.runtime.testutils.CommonTestUtils;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where scans start and end, what they commit, and what they do when records are gone. */
class OffsetsTest {
  private static final TestTopic SIX = numbered(6);
  private static final String AT_TWO = commit(SIX, 2);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          batch     | properties.group.id=$G                                                 | 012345
          batch     | properties.group.id=$G scan.startup.mode=group-offsets                 | 2345
          batch     | properties.group.id=$G scan.bounded.mode=latest-offset                 | 2345
          streaming | properties.group.id=new scan.bounded.mode=latest-offset                | 012345
          streaming | properties.auto.offset.reset=latest scan.bounded.mode=latest-offset    | ''
          batch     | scan.startup.mode=latest-offset                                        | ''
          batch     | scan.startup.mode=timestamp scan.startup.timestamp-millis=3500         | 45
          batch     | scan.bounded.mode=timestamp scan.bounded.timestamp-millis=3000         | 012
          batch     | scan.bounded.mode=timestamp scan.bounded.timestamp-millis=99000        | 012345
          batch     | properties.group.id=$G scan.startup.mode=earliest-offset scan.bounded.mode=group-offsets | 01
          batch     | scan.startup.mode=specific-offsets scan.startup.specific-offsets=partition:0,offset:5 | 5
          batch     | scan.bounded.mode=specific-offsets scan.bounded.specific-offsets=partition:0,offset:1 | 0
          """)
  void startsAndEnds(String mode, String options, String ids) {
    Sql sql = mode.equals("batch") ? Sql.batch() : Sql.streaming();
    SIX.declare(sql, "id INT", options.replace("$G", AT_TWO).split("[ =]"));
    assertThat(String.join("", sql.lines("SELECT id FROM t"))).isEqualTo(ids);
  }

  @Test
  void aSnapshotCommitsNothing() throws Exception {
    SIX.declare(
            Sql.batch(),
            "id INT",
            "properties.group.id",
            AT_TWO,
            "properties.enable.auto.commit",
            "true")
        .rows("SELECT * FROM t");
    assertThat(committed(AT_TWO, SIX)).isEqualTo(2);
  }

  @Test
  void checkpointsCommitOffsetsFromWhichANewJobResumes() throws Exception {
    TestTopic topic = numbered(3);
    String group = "group-" + topic.name();
    Sql sql =
        topic.declare(
            Sql.streaming("execution.checkpointing.interval", "100 ms"),
            "id INT",
            "properties.group.id",
            group);
    TableResult first = sql.tables().executeSql("SELECT * FROM t");
    try (CloseableIterator<Row> rows = first.collect()) {
      assertThat(rows.next().getField(0)).isEqualTo(0);
      CommonTestUtils.waitUntilCondition(() -> committed(group, topic) == 3);
    }
    // Closing only asks the job to end, and it must not read and commit the next record.
    CommonTestUtils.waitForJobStatus(
        first.getJobClient().orElseThrow(), List.of(JobStatus.CANCELLING, JobStatus.CANCELED));
    topic.send(0, null, "{'id':3}");

    assertThat(sql.firstLines("SELECT * FROM t", 1)).containsExactly("3");
  }

  @Test
  void abortedRecordsAreNeverReadAndAnOpenTransactionEndsTheSnapshot() throws Exception {
    TestTopic topic = numbered(1);
    try (Producer<byte[], byte[]> producer =
        KAFKA.newProducer(Map.of("transactional.id", topic.name()))) {
      producer.initTransactions();
      producer.beginTransaction();
      producer.send(topic.record(0, null, null, "{'id':1}")).get();
      producer.abortTransaction();
      producer.beginTransaction();
      producer.send(topic.record(0, null, null, "{'id':2}")).get();

      assertThat(topic.declare(Sql.batch(), "id INT").lines("SELECT id FROM t"))
          .containsExactly("0");
    }
  }

  @Test
  void removedRecordsFailTheJobAndAreNamed() throws Exception {
    TestTopic topic = numbered(6);
    String group = commit(topic, 1);
    KAFKA.admin().deleteRecords(Map.of(first(topic), RecordsToDelete.beforeOffset(4))).all().get();
    // With restarts on, to show that this failure is not retried.
    Sql sql =
        Sql.streaming(
            "restart-strategy.type", "fixed-delay", "restart-strategy.fixed-delay.delay", "1 h");
    topic.declare(
        sql,
        "id INT, o BIGINT METADATA FROM 'offset'",
        "properties.group.id",
        group,
        "properties.auto.offset.reset",
        "earliest",
        "scan.bounded.mode",
        "latest-offset");

    assertThat(sql.error("SELECT id FROM t"))
        .contains(
            "topic %s, partition 0: offsets 1 to 3".formatted(topic.name()),
            "scan.fail-on-data-loss");
    assertThat(sql.lines("SELECT id FROM t /*+ OPTIONS('scan.fail-on-data-loss' = 'false') */"))
        .containsExactly("4", "5");
    assertThat(
            sql.lines(
                "SELECT id FROM t /*+ OPTIONS('scan.startup.mode' = 'earliest-offset') */ WHERE o >= 2"))
        .containsExactly("4", "5");
  }

  @Test
  void partitionsAddedLaterAreFoundAndReadOnceFromTheirStart() throws Exception {
    TestTopic topic = numbered(1);
    Sql sql =
        topic.declare(
            Sql.streaming(), "id INT", "scan.topic-partition-discovery.interval", "100 ms");
    try (CloseableIterator<Row> rows = sql.tables().executeSql("SELECT * FROM t").collect()) {
      assertThat(rows.next().getField(0)).isEqualTo(0);
      KAFKA.admin().createPartitions(Map.of(topic.name(), NewPartitions.increaseTo(3))).all().get();
      try (Producer<byte[], byte[]> producer = KAFKA.newProducer(Map.of())) {
        producer.send(topic.record(2, null, null, "{'id':7}")).get();
      }
      assertThat(rows.next().getField(0)).isEqualTo(7);
    }
  }

  /** Records 0, 1, 2 and so on, a second apart, in the first of two partitions. */
  private static TestTopic numbered(int count) {
    TestTopic topic = TestTopic.create(2, Map.of("retention.ms", "-1"));
    KAFKA.send(
        IntStream.range(0, count)
            .mapToObj(i -> topic.record(0, i * 1000L, null, "{'id':" + i + "}"))
            .toList());
    return topic;
  }

  private static String commit(TestTopic topic, long offset) {
    String group = "group-" + topic.name();
    Map<TopicPartition, OffsetAndMetadata> offsets =
        Map.of(
            first(topic),
            new OffsetAndMetadata(offset),
            new TopicPartition(topic.name(), 1),
            new OffsetAndMetadata(0));
    KAFKA
        .admin()
        .alterConsumerGroupOffsets(group, offsets)
        .all()
        .toCompletionStage()
        .toCompletableFuture()
        .join();
    return group;
  }

  private static long committed(String group, TestTopic topic) throws Exception {
    OffsetAndMetadata offset =
        KAFKA
            .admin()
            .listConsumerGroupOffsets(group)
            .partitionsToOffsetAndMetadata()
            .get()
            .get(first(topic));
    return offset == null ? -1 : offset.offset();
  }

  private static TopicPartition first(TestTopic topic) {
    return new TopicPartition(topic.name(), 0);
  }
}
