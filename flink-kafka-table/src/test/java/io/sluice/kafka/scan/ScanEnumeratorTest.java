package io.sluice.kafka.scan;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.core.filter.Filter;
import io.sluice.core.scan.OnError;
import io.sluice.core.scan.ScanPlan;
import io.sluice.kafka.client.ClientSettings;
import io.sluice.kafka.format.PlannedFormat;
import io.sluice.kafka.table.FormatOptions;
import io.sluice.kafka.table.RecordLayout;
import io.sluice.kafka.table.Topics;
import io.sluice.localkafka.LocalKafka;
import io.sluice.testing.RandomData;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.connector.source.ReaderInfo;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.mocks.MockSplitEnumeratorContext;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumState;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.metrics.groups.SourceReaderMetricGroup;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.SimpleUserCodeClassLoader;
import org.apache.flink.util.UserCodeClassLoader;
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

  @Test
  void aPartitionThatFlinkAssignsTwiceIsTakenOnce() throws Throwable {
    String topic = fill("twice");
    try (Run run = new Run("twice", null);
        ScanReader reader = ScanReader.create(run.scan, new Context())) {
      run.context.registerReader(new ReaderInfo(0, "here"));
      // The second look comes before the first one's find has its offsets.
      run.context.runPeriodicCallable(0);
      run.context.runPeriodicCallable(0);
      run.context.runNextOneTimeCallable();
      KAFKA.send(topic, "a record that the second start would pass over");
      run.context.runNextOneTimeCallable();

      assertThat(run.context.getSplitsAssignmentSequence()).hasSize(2);
      run.context
          .getSplitsAssignmentSequence()
          .forEach(splits -> reader.addSplits(splits.assignment().get(0)));
      assertThat(reader.snapshotState(1))
          .map(KafkaPartitionSplit::getStartingOffset)
          .containsExactly(1L);
    }
  }

  private static String fill(String prefix) {
    String topic = KAFKA.newTopic(prefix, 1);
    KAFKA.send(topic, "a record");
    return topic;
  }

  private static final class Context implements SourceReaderContext {
    @Override
    public SourceReaderMetricGroup metricGroup() {
      return UnregisteredMetricsGroup.createSourceReaderMetricGroup();
    }

    @Override
    public Configuration getConfiguration() {
      return new Configuration();
    }

    @Override
    public String getLocalHostName() {
      return "here";
    }

    @Override
    public int getIndexOfSubtask() {
      return 0;
    }

    @Override
    public void sendSplitRequest() {}

    @Override
    public void sendSourceEventToCoordinator(SourceEvent event) {}

    @Override
    public UserCodeClassLoader getUserCodeClassLoader() {
      return SimpleUserCodeClassLoader.create(getClass().getClassLoader());
    }
  }

  private static final class Run implements AutoCloseable {
    final MockSplitEnumeratorContext<KafkaPartitionSplit> context =
        new MockSplitEnumeratorContext<>(1);
    final KafkaScan scan;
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
      RowType type = RandomData.columns("id INT");
      PlannedFormat json =
          FormatOptions.ofValue(Map.of("format", "json")).planned(ZoneOffset.UTC).orElseThrow();
      RowDecoding decoding =
          new RowDecoding(
              RecordLayout.of(new Configuration(), type, List.of()),
              null,
              (row, assembler, unused) -> json.decoder(row),
              false);
      scan = new KafkaScan(settings, decoding, ScanPlan.of(type), Filter.ALL, false);
      enumerator = new ScanEnumerator(context, scan, restored);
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
