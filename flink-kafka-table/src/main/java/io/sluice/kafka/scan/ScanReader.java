package io.sluice.kafka.scan;

import io.sluice.core.scan.GatedReader;
import io.sluice.core.scan.ScanGate;
import io.sluice.kafka.client.Cluster;
import io.sluice.kafka.client.DataLossException;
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
import org.apache.flink.connector.kafka.source.metrics.KafkaSourceReaderMetrics;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.FlinkRuntimeException;
import org.apache.flink.util.UserCodeClassLoader;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;

/** A scan's reader, with its dead letters, LIMIT, idle partitions and report of lost data. */
final class ScanReader extends GatedReader<KafkaPartitionSplit> {
  private final RecordConverter converter;
  private final IdlePartitions idlePartitions;
  private final KafkaScan scan;
  private final SourceReaderContext context;
  private final Set<TopicPartition> held;

  private ScanReader(
      SourceReader<RowData, KafkaPartitionSplit> reader,
      ScanGate<?> gate,
      RecordConverter converter,
      IdlePartitions idlePartitions,
      KafkaScan scan,
      SourceReaderContext context,
      Set<TopicPartition> held) {
    super(reader, gate);
    this.held = held;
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
            RowEmitter::place,
            deadLetterTopic == null
                ? null
                : new KafkaDeadLetters(settings.client(), deadLetterTopic));
    gate.countSkippedIn(context);
    IdlePartitions idle = new IdlePartitions(scan.watchesForIdlePartitions());
    RecordConverter converter =
        RecordConverter.create(
            scan.plan(), settings.onError(), scan.decoding(), new FormatContext(context));
    KafkaSourceReaderMetrics metrics = new KafkaSourceReaderMetrics(context.metricGroup());
    BinaryRowData row = new BinaryRowData(scan.plan().producedType().getFieldCount());
    Set<TopicPartition> held = new HashSet<>();
    PartitionsReader reader =
        new PartitionsReader(
            () ->
                new PartitionFetcher(
                    settings.consumer(context.getIndexOfSubtask(), held.size()),
                    metrics,
                    new ConversionAhead(converter)),
            new RowEmitter(converter, gate, idle, metrics, row),
            settings,
            context);
    return new ScanReader(reader, gate, converter, idle, scan, context, held);
  }

  @Override
  public void start() {
    super.start();
    if (!scan.settings().bounded()) {
      context.sendSourceEventToCoordinator(new ReopeningEnumerator.Held(Set.copyOf(held)));
    }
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
        Map<TopicPartition, Long> wanted = lost.get().offsetOutOfRangePartitions();
        try (Cluster cluster = Cluster.connect(scan.settings().client())) {
          throw DataLossException.of(wanted, cluster.earliest(wanted.keySet()));
        }
      }
      throw e;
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
        scan.settings().bounded()
            ? fresh
            : new SplitRanges(scan.settings(), scan.runEnds()).of(fresh);
    idlePartitions.add(placed);
    super.addSplits(placed);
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
