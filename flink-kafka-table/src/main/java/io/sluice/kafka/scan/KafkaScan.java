package io.sluice.kafka.scan;

import io.sluice.core.filter.Filter;
import io.sluice.core.once.ReadsUntilNow;
import io.sluice.core.scan.ScanPlan;
import io.sluice.kafka.client.Cluster;
import io.sluice.kafka.once.UntilNowSource;
import java.util.Collection;
import java.util.Map;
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
 * A planned scan, as the source that Flink runs. Its state is that of Flink's {@link KafkaSource},
 * one of which is built where the enumerator or a reader runs, so that no secret travels resolved.
 *
 * @param pruning the filter that narrows partitions and offsets
 */
record KafkaScan(
    ScanSettings settings,
    RowDecoding decoding,
    ScanPlan plan,
    Filter pruning,
    boolean watchesForIdlePartitions)
    implements ReadsUntilNow<RowData, KafkaPartitionSplit, KafkaSourceEnumState> {

  /** Finds offsets for the partitions that the enumerator has found. */
  interface Offsets {
    Map<TopicPartition, Long> of(Collection<TopicPartition> partitions);
  }

  @Override
  public Source<RowData, KafkaPartitionSplit, KafkaSourceEnumState> untilNow() {
    if (settings.bounded()) {
      return this;
    }
    try (Cluster cluster = Cluster.connect(settings.client())) {
      return new UntilNowSource<>(this, cluster.ends(settings.topics().partitions(cluster)));
    }
  }

  @Override
  public Boundedness getBoundedness() {
    return settings.bounded() ? Boundedness.BOUNDED : Boundedness.CONTINUOUS_UNBOUNDED;
  }

  @Override
  public SourceReader<RowData, KafkaPartitionSplit> createReader(SourceReaderContext context)
      throws Exception {
    return ScanReader.create(this, context);
  }

  @Override
  public SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> createEnumerator(
      SplitEnumeratorContext<KafkaPartitionSplit> context) {
    return new ScanEnumerator(context, this, null);
  }

  @Override
  public SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> restoreEnumerator(
      SplitEnumeratorContext<KafkaPartitionSplit> context, KafkaSourceEnumState state) {
    return new ScanEnumerator(context, this, state);
  }

  @Override
  public SimpleVersionedSerializer<KafkaPartitionSplit> getSplitSerializer() {
    return new KafkaPartitionSplitSerializer();
  }

  @Override
  public SimpleVersionedSerializer<KafkaSourceEnumState> getEnumeratorCheckpointSerializer() {
    return new KafkaSourceEnumStateSerializer();
  }

  /**
   * @param records null for the enumerator's source, which reads none
   */
  KafkaSource<RowData> flinkSource(
      KafkaSubscriber subscriber, Offsets starts, Offsets stops, @Nullable RecordReader records) {
    Properties properties = settings.client().toProperties();
    // A table may share its properties with clients that are not of bytes.
    properties.remove(ConsumerConfig.KEY_DESERIALIZER_CLASS_CONFIG);
    properties.remove(ConsumerConfig.VALUE_DESERIALIZER_CLASS_CONFIG);
    ScanInterceptor.append(properties, OffsetGaps.class);
    if (records != null && records.converter().canHaveTwin()) {
      ConversionAhead.addTo(properties, records.converter());
    }
    KafkaSourceBuilder<RowData> builder =
        KafkaSource.<RowData>builder()
            .setProperties(properties)
            .setKafkaSubscriber(subscriber)
            .setStartingOffsets(new Initializer(starts, settings.failOnDataLoss()))
            .setDeserializer(records == null ? new NoRecords() : records);
    if (settings.bounded()) {
      builder.setBounded(new Initializer(stops, true));
    }
    return builder.build();
  }

  private record Initializer(Offsets offsets, boolean failOnDataLoss)
      implements OffsetsInitializer {
    @Override
    public Map<TopicPartition, Long> getPartitionOffsets(
        Collection<TopicPartition> partitions,
        OffsetsInitializer.PartitionOffsetsRetriever unused) {
      return offsets.of(partitions);
    }

    /** This overrides {@code auto.offset.reset}, which would pass over lost records in silence. */
    @Override
    public OffsetResetStrategy getAutoOffsetResetStrategy() {
      return failOnDataLoss ? OffsetResetStrategy.NONE : OffsetResetStrategy.EARLIEST;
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
