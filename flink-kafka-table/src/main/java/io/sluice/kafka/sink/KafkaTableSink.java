package io.sluice.kafka.sink;

import static org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.SINK_PARALLELISM;

import io.sluice.kafka.table.RecordLayout;
import io.sluice.kafka.table.TableOptions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.connector.kafka.sink.KafkaPartitioner;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.sink.DataStreamSinkProvider;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.abilities.SupportsWritingMetadata;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.DataType;

/** A Kafka table as the target of INSERT. */
@Internal
public final class KafkaTableSink implements DynamicTableSink, SupportsWritingMetadata {
  private final Definition table;
  private List<String> metadataKeys = List.of();

  private record Definition(
      String name,
      int physicalColumns,
      SinkSettings settings,
      RecordLayout layout,
      Optional<WriteFormat> key,
      WriteFormat value,
      Optional<KafkaPartitioner<RowData>> partitioner,
      Optional<Integer> parallelism) {}

  private KafkaTableSink(Definition table) {
    this.table = table;
  }

  public static KafkaTableSink of(TableOptions table) {
    Optional<WriteFormat> key = table.keyFormat().map(format -> WriteFormat.of(format, table));
    WriteFormat value = WriteFormat.of(table.valueFormat(), table);
    table.validate();
    RecordLayout layout = table.layout(key.map(WriteFormat::changes), value.changes());
    return new KafkaTableSink(
        new Definition(
            table.context().getObjectIdentifier().asSummaryString(),
            table.physicalType().getFieldCount(),
            SinkSettings.of(table, layout.upsert()),
            layout,
            key,
            value,
            Partitioners.of(table, layout),
            table.options().getOptional(SINK_PARALLELISM)));
  }

  @Override
  public ChangelogMode getChangelogMode(ChangelogMode requested) {
    return table.layout().upsert() ? ChangelogMode.upsert(false) : table.value().changes();
  }

  @Override
  public Map<String, DataType> listWritableMetadata() {
    Map<String, DataType> metadata = new LinkedHashMap<>();
    if (table.settings().topics().single().isEmpty()) {
      metadata.put(RowEncoding.TOPIC, DataTypes.STRING().notNull());
    }
    metadata.put(RowEncoding.HEADERS, DataTypes.MAP(DataTypes.STRING(), DataTypes.BYTES()));
    metadata.put(RowEncoding.TIMESTAMP, DataTypes.TIMESTAMP_LTZ(3));
    return metadata;
  }

  @Override
  public void applyWritableMetadata(List<String> keys, DataType consumedDataType) {
    metadataKeys = List.copyOf(keys);
  }

  @Override
  public SinkRuntimeProvider getSinkRuntimeProvider(Context context) {
    SinkSettings settings = table.settings();
    if (settings.topics().single().isEmpty() && !metadataKeys.contains(RowEncoding.TOPIC)) {
      throw new ValidationException(
          "Table %s has several topics, so writing to it needs a column: topic STRING METADATA."
              .formatted(table.name()));
    }
    RecordLayout layout = table.layout();
    RowEncoding encoding =
        new RowEncoding(
            table.key().map(format -> format.encoders(context, layout.key())).orElse(null),
            table.value().encoders(context, layout.value()),
            layout.upsert(),
            table.physicalColumns(),
            metadataKeys,
            table.partitioner().orElse(null));
    return new DataStreamSinkProvider() {
      @Override
      public DataStreamSink<?> consumeDataStream(ProviderContext names, DataStream<RowData> rows) {
        settings.checkCanCommit(rows);
        String savepoint =
            rows.getExecutionEnvironment()
                .getConfiguration()
                .get(StateRecoveryOptions.SAVEPOINT_PATH);
        DataStreamSink<RowData> sink =
            rows.sinkTo(new RowSink(settings, encoding, savepoint)).name(table.name());
        names.generateUid("sink").ifPresent(sink::uid);
        // As the planner does for a sink: at another parallelism, a key's changes would part ways.
        sink.getTransformation()
            .setParallelism(
                table.parallelism().orElse(rows.getParallelism()),
                table.parallelism().isPresent()
                    || rows.getTransformation().isParallelismConfigured());
        return sink;
      }

      @Override
      public Optional<Integer> getParallelism() {
        return table.parallelism();
      }
    };
  }

  @Override
  public DynamicTableSink copy() {
    KafkaTableSink copy = new KafkaTableSink(table);
    copy.metadataKeys = metadataKeys;
    return copy;
  }

  @Override
  public String asSummaryString() {
    return "Kafka topic " + table.settings().topics();
  }
}
