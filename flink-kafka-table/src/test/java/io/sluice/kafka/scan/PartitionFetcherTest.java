package io.sluice.kafka.scan;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.core.scan.OnError;
import io.sluice.core.scan.ScanPlan;
import io.sluice.kafka.client.ClientSettings;
import io.sluice.kafka.table.RecordLayout;
import io.sluice.kafka.table.Topics;
import io.sluice.localkafka.LocalKafka;
import io.sluice.testing.RandomData;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.base.source.reader.splitreader.SplitsAddition;
import org.apache.flink.connector.kafka.source.metrics.KafkaSourceReaderMetrics;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.table.types.logical.RowType;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PartitionFetcherTest {
  private static final LocalKafka KAFKA = LocalKafka.shared();

  /** All these records are in one fetch, as zeros are compressed over a thousandfold. */
  @ParameterizedTest
  @CsvSource({"4, 40000, 2000", "4, 900000, 100", "900000, 4, 100"})
  void aBatchIsBoundedByBytesAndLosesNoRecord(int keyBytes, int valueBytes, int count)
      throws Exception {
    String topic = KAFKA.newTopic("zeros", 1);
    try (Producer<byte[], byte[]> producer =
        KAFKA.newProducer(Map.of("compression.type", "zstd", "batch.size", 512 << 10))) {
      for (int id = 0; id < count; id++) {
        byte[] value = ByteBuffer.allocate(valueBytes).putInt(id).array();
        producer.send(new ProducerRecord<>(topic, new byte[keyBytes], value));
      }
    }
    List<Integer> ids = new ArrayList<>();
    try (PartitionFetcher fetcher = fetcher(new TopicPartition(topic, 0), count)) {
      for (Batch batch = new Batch(); batch.finishedSplits().isEmpty(); ) {
        batch = fetcher.fetch();
        assertThat((long) batch.records() * (keyBytes + valueBytes)).isLessThan(34 << 20);
        for (Batch.Slice slice : batch.slices()) {
          slice.records.forEach(record -> ids.add(ByteBuffer.wrap(record.value()).getInt()));
        }
      }
    }
    assertThat(ids).isEqualTo(IntStream.range(0, count).boxed().toList());
  }

  @Test
  void aPausedPartitionWaitsAndOneThatHasEndedMayBePausedToo() throws Exception {
    String topic = KAFKA.newTopic("paused", 2);
    KAFKA.send(
        List.of(LocalKafka.record(topic, 0, null, "a"), LocalKafka.record(topic, 1, null, "b")));
    KafkaPartitionSplit first = new KafkaPartitionSplit(new TopicPartition(topic, 0), 0, 1);
    KafkaPartitionSplit second = new KafkaPartitionSplit(new TopicPartition(topic, 1), 0, 1);
    try (PartitionFetcher fetcher = fetcher(first.getTopicPartition(), 1)) {
      fetcher.handleSplitsChanges(new SplitsAddition<>(List.of(second)));
      fetcher.pauseOrResumeSplits(List.of(first), List.of());
      assertThat(fetcher.fetch().finishedSplits()).containsExactly(second.splitId());
      fetcher.pauseOrResumeSplits(List.of(second), List.of(first));
      assertThat(fetcher.fetch().finishedSplits()).containsExactly(first.splitId());
    }
  }

  private static PartitionFetcher fetcher(TopicPartition partition, long stop) throws Exception {
    ScanSettings settings =
        new ScanSettings(
            new Topics(List.of(partition.topic()), null),
            new ClientSettings(Map.of("bootstrap.servers", KAFKA.bootstrapServers())),
            new Position.Earliest(),
            new Position.Latest(),
            OnError.FAIL,
            null,
            true,
            Duration.ZERO);
    RowType type = RandomData.columns("id INT");
    RecordLayout layout = RecordLayout.of(new Configuration(), type, List.of());
    RowDecoding undecoded = new RowDecoding(layout, null, (row, assembler, unused) -> null, false);
    PartitionFetcher fetcher =
        new PartitionFetcher(
            settings.consumer(0, 1),
            new KafkaSourceReaderMetrics(UnregisteredMetricsGroup.createSourceReaderMetricGroup()),
            new ConversionAhead(
                RecordConverter.create(ScanPlan.of(type), OnError.FAIL, undecoded, null)));
    fetcher.handleSplitsChanges(
        new SplitsAddition<>(List.of(new KafkaPartitionSplit(partition, 0, stop))));
    return fetcher;
  }
}
