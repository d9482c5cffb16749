package io.sluice.kafka.scan;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.core.filter.Filter;
import io.sluice.core.scan.OnError;
import io.sluice.kafka.client.ClientSettings;
import io.sluice.kafka.table.Topics;
import io.sluice.localkafka.LocalKafka;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.connector.source.mocks.MockSplitEnumeratorContext;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumState;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.junit.jupiter.api.Test;

/** A pattern of topics, from the latest offsets. The test decides when the enumerator looks. */
class ScanEnumeratorTest {
  private static final LocalKafka KAFKA = LocalKafka.shared();

  @Test
  void aTopicThatIsThereStartsAtItsEnd() throws Throwable {
    fill("present");
    try (Run run = new Run("present", null)) {
      assertThat(run.starts()).containsExactly(1L);
    }
  }

  @Test
  void theFirstTopicToAppearIsReadWholeAlsoAfterARestore() throws Throwable {
    KafkaSourceEnumState beforeAnyTopic;
    try (Run run = new Run("awaited", null)) {
      assertThat(run.starts()).isEmpty();
      beforeAnyTopic = run.enumerator.snapshotState(1);
      fill("awaited");
      assertThat(run.starts()).containsExactly(KafkaPartitionSplit.EARLIEST_OFFSET);
    }
    try (Run restored = new Run("awaited", beforeAnyTopic)) {
      assertThat(restored.starts()).containsExactly(KafkaPartitionSplit.EARLIEST_OFFSET);
    }
  }

  private static void fill(String prefix) {
    KAFKA.send(KAFKA.newTopic(prefix, 1), "a record");
  }

  private static final class Run implements AutoCloseable {
    final MockSplitEnumeratorContext<KafkaPartitionSplit> context =
        new MockSplitEnumeratorContext<>(1);
    final ScanEnumerator enumerator;

    Run(String prefix, KafkaSourceEnumState restored) throws Exception {
      ScanSettings settings =
          new ScanSettings(
              new Topics(List.of(), prefix + "_.*"),
              new ClientSettings(Map.of("bootstrap.servers", KAFKA.bootstrapServers())),
              new Position.Latest(),
              null,
              OnError.FAIL,
              null,
              true,
              Duration.ZERO);
      enumerator =
          new ScanEnumerator(
              context, new KafkaScan(settings, null, null, Filter.ALL, false), restored);
      enumerator.start();
    }

    /** Looks for partitions, and gives the offsets at which those that it knows start. */
    List<Long> starts() throws Throwable {
      context.runPeriodicCallable(0);
      while (!context.getOneTimeCallables().isEmpty()) {
        context.runNextOneTimeCallable();
      }
      return enumerator.snapshotState(0).unassignedSplits().stream()
          .map(KafkaPartitionSplit::getStartingOffset)
          .toList();
    }

    @Override
    public void close() throws Exception {
      try (context) {
        enumerator.close();
      }
    }
  }
}
