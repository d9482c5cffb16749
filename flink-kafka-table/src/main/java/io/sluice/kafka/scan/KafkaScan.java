package io.sluice.kafka.scan;

import io.sluice.core.filter.Filter;
import io.sluice.core.once.ReadsUntilNow;
import io.sluice.core.scan.ScanPlan;
import io.sluice.kafka.client.Cluster;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.KafkaSourceBuilder;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumState;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumStateSerializer;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.connector.kafka.source.enumerator.subscriber.KafkaSubscriber;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplitSerializer;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetResetStrategy;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * A planned scan, as the source that Flink runs. Its state and its enumerator are those of Flink's
 * {@link KafkaSource}, which is built where it runs, so that no secret travels resolved.
 *
 * @param pruning the filter that narrows partitions and offsets
 * @param runEnds where a run stops that a later one goes on from; else null
 * @param boundedness of the table, which is not that of such a run
 */
record KafkaScan(
    ScanSettings settings,
    RowDecoding decoding,
    ScanPlan plan,
    Filter pruning,
    boolean watchesForIdlePartitions,
    @Nullable Map<TopicPartition, Long> runEnds,
    Boundedness boundedness)
    implements ReadsUntilNow<RowData, KafkaPartitionSplit, KafkaSourceEnumState> {

  KafkaScan(
      ScanSettings settings,
      RowDecoding decoding,
      ScanPlan plan,
      Filter pruning,
      boolean watchesForIdlePartitions) {
    this(
        settings,
        decoding,
        plan,
        pruning,
        watchesForIdlePartitions,
        null,
        settings.bounded() ? Boundedness.BOUNDED : Boundedness.CONTINUOUS_UNBOUNDED);
  }

  /** Finds offsets for the partitions that the enumerator has found. */
  interface Offsets {
    Map<TopicPartition, Long> of(Collection<TopicPartition> partitions);
  }

  @Override
  public Source<RowData, KafkaPartitionSplit, KafkaSourceEnumState> untilNow() {
    Position stop = Objects.requireNonNullElse(settings.stop(), new Position.Latest());
    try (Cluster cluster = Cluster.connect(settings.client())) {
      OffsetResolver offsets = new OffsetResolver(cluster, settings.stoppingAt(stop), Filter.ALL);
      return new KafkaScan(
          settings.stoppingAt(null),
          decoding,
          plan,
          Filter.ALL,
          // A partition that has nothing to read ends.
          false,
          offsets.stops(offsets.partitions()),
          stop.moves() ? Boundedness.CONTINUOUS_UNBOUNDED : Boundedness.BOUNDED);
    }
  }

  @Override
  public Boundedness getBoundedness() {
    return boundedness;
  }

  @Override
  public SourceReader<RowData, KafkaPartitionSplit> createReader(SourceReaderContext context)
      throws Exception {
    return ScanReader.create(this, context);
  }

  @Override
  public SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> createEnumerator(
      SplitEnumeratorContext<KafkaPartitionSplit> context) {
    return enumerator(context, null);
  }

  @Override
  public SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> restoreEnumerator(
      SplitEnumeratorContext<KafkaPartitionSplit> context, KafkaSourceEnumState state) {
    return !settings.bounded() && ReopeningEnumerator.hasStops(state)
        ? new ReopeningEnumerator(context, state, reopened -> enumerator(context, reopened))
        : enumerator(context, state);
  }

  private ForwardingEnumerator enumerator(
      SplitEnumeratorContext<KafkaPartitionSplit> context, @Nullable KafkaSourceEnumState state) {
    ScanEnumerator enumerator = new ScanEnumerator(context, this, state);
    return runEnds == null
        ? enumerator
        : new UntilNowEnumerator(enumerator, context, runEnds.keySet());
  }

  @Override
  public SimpleVersionedSerializer<KafkaPartitionSplit> getSplitSerializer() {
    return new KafkaPartitionSplitSerializer();
  }

  @Override
  public SimpleVersionedSerializer<KafkaSourceEnumState> getEnumeratorCheckpointSerializer() {
    return new KafkaSourceEnumStateSerializer();
  }

  /** Flink's source, for its enumerator alone. */
  KafkaSource<RowData> flinkSource(KafkaSubscriber subscriber, Offsets starts, Offsets stops) {
    Properties properties = settings.client().toProperties();
    // A table may share its properties with clients that are not of bytes.
    properties.remove(ConsumerConfig.KEY_DESERIALIZER_CLASS_CONFIG);
    properties.remove(ConsumerConfig.VALUE_DESERIALIZER_CLASS_CONFIG);
    KafkaSourceBuilder<RowData> builder =
        KafkaSource.<RowData>builder()
            .setProperties(properties)
            .setKafkaSubscriber(subscriber)
            .setStartingOffsets(new Initializer(starts))
            .setDeserializer(new NoRecords());
    if (settings.bounded()) {
      builder.setBounded(new Initializer(stops));
    }
    return builder.build();
  }

  private record Initializer(Offsets offsets) implements OffsetsInitializer {
    @Override
    public Map<TopicPartition, Long> getPartitionOffsets(
        Collection<TopicPartition> partitions,
        OffsetsInitializer.PartitionOffsetsRetriever unused) {
      return offsets.of(partitions);
    }

    @Override
    public OffsetResetStrategy getAutoOffsetResetStrategy() {
      return OffsetResetStrategy.NONE;
    }
  }

  private record NoRecords() implements KafkaRecordDeserializationSchema<RowData> {
    @Override
    public void deserialize(ConsumerRecord<byte[], byte[]> record, Collector<RowData> out) {
      throw new IllegalStateException("An enumerator reads no records");
    }

    @Override
    public TypeInformation<RowData> getProducedType() {
      return InternalTypeInfo.of(RowType.of());
    }
  }
}
