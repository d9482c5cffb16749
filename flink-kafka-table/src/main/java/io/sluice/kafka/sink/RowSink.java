package io.sluice.kafka.sink;

import io.sluice.kafka.table.Topics;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.lineage.DefaultKafkaDatasetFacet;
import org.apache.flink.connector.kafka.lineage.DefaultKafkaDatasetIdentifier;
import org.apache.flink.connector.kafka.lineage.KafkaDatasetFacet;
import org.apache.flink.connector.kafka.lineage.KafkaDatasetFacetProvider;
import org.apache.flink.connector.kafka.sink.KafkaCommittable;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.sink.KafkaSinkBuilder;
import org.apache.flink.connector.kafka.sink.KafkaWriterState;
import org.apache.flink.connector.kafka.sink.TransactionNamingStrategy;
import org.apache.flink.connector.kafka.sink.TwoPhaseCommittingStatefulSink;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessage;
import org.apache.flink.streaming.api.connector.sink2.SupportsPostCommitTopology;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.table.data.RowData;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/**
 * A table's sink as Flink runs it. Its transactions and state are those of Flink's {@link
 * KafkaSink}, one of which is built where it is needed, so that no secret travels resolved.
 *
 * @param savepoint the path that the job starts from, if any
 */
record RowSink(SinkSettings settings, RowEncoding encoding, @Nullable String savepoint)
    implements TwoPhaseCommittingStatefulSink<RowData, KafkaWriterState, KafkaCommittable>,
        SupportsPostCommitTopology<KafkaCommittable> {

  @Override
  public RowWriter createWriter(WriterInitContext context) throws IOException {
    return restoreWriter(context, List.of());
  }

  @Override
  public RowWriter restoreWriter(WriterInitContext context, Collection<KafkaWriterState> state)
      throws IOException {
    // Other records fill one partition at a time.
    boolean scatters =
        encoding.key() != null
            || encoding.partitioner() != null
            || settings.topics().single().isEmpty();
    Properties producer = producerProperties();
    Batching.fit(producer, scatters ? Batching.partitions(settings) : 1);
    RecordMaker records;
    try {
      records = new RecordMaker(settings.topics(), encoding, context, producer);
    } catch (Exception e) {
      throw new IOException("Could not open the formats of topic " + settings.topics(), e);
    }
    TwoPhaseCommittingStatefulSink<
            ProducerRecord<byte[], byte[]>, KafkaWriterState, KafkaCommittable>
        sink = flinkSink(producer);
    boolean pooled =
        settings.guarantee() == DeliveryGuarantee.EXACTLY_ONCE
            && settings.transactionNaming() == TransactionNamingStrategy.POOLING;
    return new RowWriter(
        pooled
            ? PoolingWriters.start(
                producer, settings, new AsTheyAre(settings.topics()), context, state)
            : sink.restoreWriter(context, state),
        records,
        settings,
        context.getProcessingTimeService());
  }

  @Override
  public Committer<KafkaCommittable> createCommitter(CommitterInitContext context) {
    long restored = context.getRestoredCheckpointId().orElse(-1);
    return new CheckedCommitter(
        flinkSink(producerProperties()).createCommitter(context),
        settings,
        () -> savepoint != null && Savepoints.isStop(savepoint, restored));
  }

  @Override
  public SimpleVersionedSerializer<KafkaCommittable> getCommittableSerializer() {
    return unconnectedSink().getCommittableSerializer();
  }

  @Override
  public SimpleVersionedSerializer<KafkaWriterState> getWriterStateSerializer() {
    return unconnectedSink().getWriterStateSerializer();
  }

  @Override
  public void addPostCommitTopology(DataStream<CommittableMessage<KafkaCommittable>> committer) {
    unconnectedSink().addPostCommitTopology(committer);
  }

  private Properties producerProperties() {
    Properties properties = settings.client().toProperties();
    properties.put(ProducerConfig.KEY_SERIALIZER_CLASS_CONFIG, ByteArraySerializer.class.getName());
    properties.put(
        ProducerConfig.VALUE_SERIALIZER_CLASS_CONFIG, ByteArraySerializer.class.getName());
    return properties;
  }

  /** For what Flink asks while it builds the job, perhaps on a machine without the secrets. */
  private KafkaSink<ProducerRecord<byte[], byte[]>> unconnectedSink() {
    return flinkSink(new Properties());
  }

  private KafkaSink<ProducerRecord<byte[], byte[]>> flinkSink(Properties producer) {
    KafkaSinkBuilder<ProducerRecord<byte[], byte[]>> builder =
        KafkaSink.<ProducerRecord<byte[], byte[]>>builder()
            .setBootstrapServers(settings.client().bootstrapServers())
            .setKafkaProducerConfig(producer)
            .setDeliveryGuarantee(settings.guarantee())
            .setTransactionNamingStrategy(settings.transactionNaming())
            .setRecordSerializer(new AsTheyAre(settings.topics()));
    Optional.ofNullable(settings.transactionalIdPrefix())
        .ifPresent(builder::setTransactionalIdPrefix);
    return builder.build();
  }

  /** Passes records on, and names their topics, in which pooled transactions are looked up. */
  private static final class AsTheyAre
      implements KafkaRecordSerializationSchema<ProducerRecord<byte[], byte[]>>,
          KafkaDatasetFacetProvider {
    private static final long serialVersionUID = 1L;

    private final Topics topics;

    AsTheyAre(Topics topics) {
      this.topics = topics;
    }

    @Override
    public ProducerRecord<byte[], byte[]> serialize(
        ProducerRecord<byte[], byte[]> record, KafkaSinkContext context, Long timestamp) {
      return record;
    }

    @Override
    public Optional<KafkaDatasetFacet> getKafkaDatasetFacet() {
      return Optional.of(
          new DefaultKafkaDatasetFacet(
              topics.pattern() == null
                  ? DefaultKafkaDatasetIdentifier.ofTopics(topics.names())
                  : DefaultKafkaDatasetIdentifier.ofPattern(Pattern.compile(topics.pattern()))));
    }
  }
}
