package io.sluice.kafka.scan;

import io.sluice.core.scan.GatedReader;
import io.sluice.core.scan.ScanGate;
import io.sluice.kafka.client.Cluster;
import io.sluice.kafka.client.DataLossException;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.FlinkRuntimeException;
import org.apache.flink.util.UserCodeClassLoader;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;

/** Flink's Kafka reader, with our dead letters, LIMIT, idle partitions and report of lost data. */
final class ScanReader extends GatedReader<KafkaPartitionSplit> {
  private final RecordConverter converter;
  private final IdlePartitions idlePartitions;
  private final KafkaScan scan;
  private final SourceReaderContext context;
  private final Set<TopicPartition> held = new HashSet<>();

  private ScanReader(
      SourceReader<RowData, KafkaPartitionSplit> reader,
      ScanGate<?> gate,
      RecordConverter converter,
      IdlePartitions idlePartitions,
      KafkaScan scan,
      SourceReaderContext context) {
    super(reader, gate);
    this.converter = converter;
    this.idlePartitions = idlePartitions;
    this.scan = scan;
    this.context = context;
  }

  static ScanReader create(KafkaScan scan, SourceReaderContext context) throws Exception {
    ScanSettings settings = scan.settings();
    String deadLetterTopic = settings.deadLetterTopic();
    ScanGate<ConsumerRecord<byte[], byte[]>> gate =
        new ScanGate<>(
            settings.onError(),
            scan.plan().limit(),
            context.metricGroup(),
            RecordReader::place,
            deadLetterTopic == null
                ? null
                : new KafkaDeadLetters(settings.client(), deadLetterTopic));
    IdlePartitions idle = new IdlePartitions(scan.watchesForIdlePartitions());
    RecordConverter converter =
        RecordConverter.create(
            scan.plan(), settings.onError(), scan.decoding(), new FormatContext(context));
    RecordReader records = new RecordReader(scan.plan().producedType(), converter, gate, idle);
    KafkaSource<RowData> source =
        scan.flinkSource(admin -> Set.of(), wanted -> Map.of(), wanted -> Map.of(), records);
    return new ScanReader(source.createReader(context), gate, converter, idle, scan, context);
  }

  @Override
  public InputStatus pollNext(ReaderOutput<RowData> output) throws Exception {
    try {
      idlePartitions.polled(output);
      return super.pollNext(output);
    } catch (RuntimeException e) {
      Optional<OffsetOutOfRangeException> lost =
          ExceptionUtils.findThrowable(e, OffsetOutOfRangeException.class);
      if (lost.isPresent()) {
        throw DataLossException.of(
            lost.get().offsetOutOfRangePartitions(), scan.settings().client());
      }
      throw e;
    } catch (IOException e) {
      // Flink wraps whatever passes through a deserializer in words about deserializing.
      throw e.getCause() instanceof Exception cause ? cause : e;
    }
  }

  @Override
  public void addSplits(List<KafkaPartitionSplit> splits) {
    // Flink assigns a partition twice if it looks again before it has dealt with its last find.
    List<KafkaPartitionSplit> fresh =
        splits.stream().filter(split -> held.add(split.getTopicPartition())).toList();
    if (fresh.isEmpty()) {
      return;
    }
    List<KafkaPartitionSplit> placed =
        scan.settings().bounded() ? fresh : withNumberedStarts(fresh);
    idlePartitions.add(placed);
    super.addSplits(placed);
  }

  /** "The earliest" would stay in checkpoints until a first record, and hide a loss before that. */
  private List<KafkaPartitionSplit> withNumberedStarts(List<KafkaPartitionSplit> splits) {
    List<TopicPartition> unnumbered =
        splits.stream()
            .filter(split -> split.getStartingOffset() == KafkaPartitionSplit.EARLIEST_OFFSET)
            .map(KafkaPartitionSplit::getTopicPartition)
            .toList();
    if (unnumbered.isEmpty()) {
      return splits;
    }
    try (Cluster cluster = Cluster.connect(scan.settings().client())) {
      Map<TopicPartition, Long> earliest = cluster.earliest(unnumbered);
      return splits.stream()
          .map(
              split ->
                  new KafkaPartitionSplit(
                      split.getTopicPartition(),
                      earliest.getOrDefault(split.getTopicPartition(), split.getStartingOffset()),
                      split.getStoppingOffset().orElse(KafkaPartitionSplit.NO_STOPPING_OFFSET)))
          .toList();
    }
  }

  @Override
  public void handleSourceEvents(SourceEvent event) {
    if (event instanceof IdlePartitions.Report report) {
      idlePartitions.consider(report);
    } else if (event instanceof ScanEnumerator.Unreachable unreachable) {
      throw new FlinkRuntimeException(unreachable.cause().getMessage(), unreachable.cause());
    } else {
      super.handleSourceEvents(event);
    }
  }

  @Override
  public void close() throws Exception {
    if (scan.watchesForIdlePartitions()) {
      context.sendSourceEventToCoordinator(new IdlePartitions.Farewell());
    }
    try (converter) {
      super.close();
    }
  }

  private record FormatContext(SourceReaderContext reader)
      implements DeserializationSchema.InitializationContext {
    @Override
    public MetricGroup getMetricGroup() {
      return reader.metricGroup().addGroup("deserializer");
    }

    @Override
    public UserCodeClassLoader getUserCodeClassLoader() {
      return reader.getUserCodeClassLoader();
    }
  }
}
