package io.sluice.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.localkafka.LocalKafka;
import io.sluice.query.RunningQuery;
import io.sluice.query.StreamingQuery;
import io.sluice.query.Trigger;
import io.sluice.testing.Sql;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.flink.runtime.testutils.CommonTestUtils;
import org.apache.flink.util.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each run from a checkpoint location reads what is new in a topic, or says why it cannot. */
class RepeatedRunsTest {
  private static final LocalKafka KAFKA = LocalKafka.shared();
  private static final String SNAPSHOT = ", 'scan.bounded.mode' = 'latest-offset'";

  @TempDir private Path folder;
  private final StringBuffer console = new StringBuffer();
  private String topic = KAFKA.newTopic("runs", 2);

  @Test
  void aTableThatEndsAtTheLatestOffsetsEndsLaterEachTime() throws Exception {
    send(0, "a", "b");
    once(SNAPSHOT, 1);
    send(0, "c");
    send(1, "d");
    once(SNAPSHOT, 3);
    assertThat(output()).containsExactlyInAnyOrder("a", "b", "c", "d");

    // Under another trigger it ends where it did, and forgets nothing.
    send(1, "e");
    query(SNAPSHOT, 1).start().awaitTermination();
    once(SNAPSHOT, 2);
    assertThat(output()).containsExactlyInAnyOrder("a", "b", "c", "d", "e");
  }

  @Test
  void aTableWithFixedEndsIsReadOnce() throws Exception {
    String fixed =
        ", 'scan.bounded.mode' = 'specific-offsets', 'scan.bounded.specific-offsets' = 'partition:0,offset:1'";
    send(0, "a", "b");
    send(1, "c");
    once(fixed, 1);
    once(fixed, 1);
    assertThat(output()).containsExactly("a");
  }

  /**
   * Version 0.1.0 left this location, after a run that read two records of partition 0 and none of
   * partition 1. Never remake it.
   */
  @ParameterizedTest
  @CsvSource({"true, 1", "true, 3", "false, 2"})
  void aReleasedLocationOfASnapshotGoesOn(boolean snapshot, int readers) throws Exception {
    FileUtils.copy(
        new org.apache.flink.core.fs.Path(Path.of("src/test/locations/snapshot-1").toUri()),
        new org.apache.flink.core.fs.Path(folder.resolve("state").toUri()),
        false);
    topic = "stored_snapshot";
    makeAnew(3);
    send(0, "x", "y", "a");
    send(1, "b");
    send(2, "c");

    if (snapshot) {
      once(SNAPSHOT, readers);
    } else {
      try (RunningQuery endless = query("", readers).start()) {
        CommonTestUtils.waitUntilCondition(() -> endless.progress().recordsRead() >= 3);
      }
    }
    send(0, "d");
    once(SNAPSHOT, 1);
    assertThat(output()).containsExactlyInAnyOrder("a", "b", "c", "d");
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 1})
  void aTopicThatWasMadeAnewWithFewerRecordsIsReported(int partitions) throws Exception {
    send(1, "a", "b", "c");
    once("", 1);
    makeAnew(partitions);
    send(partitions - 1, "d");

    assertThatThrownBy(() -> once("", 1))
        .rootCause()
        .hasMessageContainingAll(
            "DATA_LOSS", topic + ", partition 1", "made anew", "scan.fail-on-data-loss");
    once(", 'scan.fail-on-data-loss' = 'false'", 1);
    send(partitions - 1, "e");
    once("", 1);
    assertThat(output()).containsExactlyInAnyOrder("a", "b", "c", "d", "e");
  }

  private void makeAnew(int partitions) throws Exception {
    if (KAFKA.admin().listTopics().names().get().contains(topic)) {
      KAFKA.admin().deleteTopics(List.of(topic)).all().get();
    }
    // The broker learns of the deletion before it does of any later topic.
    KAFKA.newTopic("later", 1);
    KAFKA.createTopic(topic, partitions, Map.of());
  }

  private void send(int partition, String... values) {
    KAFKA.send(
        Arrays.stream(values)
            .map(value -> LocalKafka.record(topic, partition, null, value))
            .toList());
  }

  private void once(String options, int readers) throws Exception {
    query(options, readers).trigger(Trigger.ONCE).start().awaitTermination();
  }

  private StreamingQuery query(String options, int readers) {
    Sql sql =
        Sql.streaming("parallelism.default", Integer.toString(readers))
            .run(
                """
                CREATE TABLE t (line STRING) WITH ('connector' = 'kafka-table', 'topic' = '%s',
                  'properties.bootstrap.servers' = '%s', 'format' = 'raw' %s)""",
                topic, KAFKA.bootstrapServers(), options);
    return StreamingQuery.of(sql.tables().sqlQuery("SELECT line FROM t"))
        .console(console::append)
        .checkpointLocation(folder + "/state");
  }

  /** The rows are single letters. */
  private List<String> output() {
    return Pattern.compile("\\b[a-z]\\b")
        .matcher(console)
        .results()
        .map(MatchResult::group)
        .toList();
  }
}
