package io.sluice.kafka.scan;

import static org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.SCAN_PARALLELISM;

import io.sluice.core.filter.Column;
import io.sluice.core.filter.Filter;
import io.sluice.core.scan.PushDownSource;
import io.sluice.core.scan.ScanPlan;
import io.sluice.kafka.client.ClientSettings;
import io.sluice.kafka.client.IdleClusters;
import io.sluice.kafka.table.RecordLayout;
import io.sluice.kafka.table.TableOptions;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.source.DataStreamScanProvider;
import org.apache.flink.table.connector.source.abilities.SupportsStatisticReport;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.plan.stats.TableStats;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.common.KafkaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A Kafka table as the planner sees it. */
@Internal
public final class KafkaTableSource extends PushDownSource implements SupportsStatisticReport {
  private static final Logger LOG = LoggerFactory.getLogger(KafkaTableSource.class);
  private static final String STATISTICS_TIMEOUT_MILLIS = "3000";

  /** The planner's own CURRENT_TIMESTAMP, for which it has no public API. Set while it plans. */
  private static final ConfigOption<Long> QUERY_START =
      ConfigOptions.key("__table.query-start.epoch-time__").longType().defaultValue(0L);

  private final Definition table;
  private final ReadableConfig session;

  private record Definition(
      String name,
      RowType physicalType,
      ZoneId sessionZone,
      boolean batch,
      ScanSettings settings,
      RecordLayout layout,
      Optional<ReadFormat> key,
      ReadFormat value,
      boolean tombstoneIsNull,
      Optional<Integer> parallelism) {}

  private KafkaTableSource(Definition table, ReadableConfig session) {
    super(table.physicalType(), table.sessionZone());
    this.table = table;
    this.session = session;
  }

  public static KafkaTableSource of(TableOptions table) {
    Optional<ReadFormat> key = table.keyFormat().map(format -> ReadFormat.of(format, table));
    ReadFormat value = ReadFormat.of(table.valueFormat(), table);
    table.validate();
    RecordLayout layout = table.layout(key.map(ReadFormat::changes), value.changes());
    boolean batch =
        table.context().getConfiguration().get(ExecutionOptions.RUNTIME_MODE)
            == RuntimeExecutionMode.BATCH;
    return new KafkaTableSource(
        new Definition(
            table.context().getObjectIdentifier().asSummaryString(),
            table.physicalType(),
            table.sessionZone(),
            batch,
            ScanSettings.of(table, layout.upsert(), batch),
            layout,
            key,
            value,
            table.valueFormat().name().equals("raw"),
            table.options().getOptional(SCAN_PARALLELISM)),
        table.context().getConfiguration());
  }

  @Override
  public ChangelogMode getChangelogMode() {
    if (!table.layout().upsert() || table.batch()) {
      return table.value().changes();
    }
    return ChangelogMode.newBuilder()
        .addContainedKind(RowKind.UPDATE_AFTER)
        .addContainedKind(RowKind.DELETE)
        .keyOnlyDeletes(true)
        .build();
  }

  @Override
  public Map<String, DataType> listReadableMetadata() {
    Map<String, DataType> all = new LinkedHashMap<>();
    table
        .value()
        .metadata()
        .forEach((key, type) -> all.put(ReadFormat.METADATA_PREFIX + key, type));
    Arrays.stream(RecordMetadata.values()).forEach(column -> all.put(column.key(), column.type()));
    return all;
  }

  /** Dropping a later record of a key would bring an earlier one back, unless all of them go. */
  @Override
  protected boolean mayFilterOn(Column column) {
    return isAppendOnly()
        || (table.layout().upsert()
            && table.layout().key().columns().stream()
                .anyMatch(key -> Column.Physical.of(key).contains(column)));
  }

  @Override
  protected Instant queryStart() {
    return Instant.ofEpochMilli(session.get(QUERY_START));
  }

  @Override
  public void applyLimit(long limit) {
    if (isAppendOnly()) {
      super.applyLimit(limit);
    }
  }

  @Override
  public TableStats reportStatistics() {
    ScanSettings settings = table.settings();
    if (!settings.bounded()) {
      return TableStats.UNKNOWN;
    }
    ClientSettings impatient =
        settings
            .client()
            .with(
                Map.of(
                    CommonClientConfigs.DEFAULT_API_TIMEOUT_MS_CONFIG, STATISTICS_TIMEOUT_MILLIS,
                    CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG, STATISTICS_TIMEOUT_MILLIS));
    try {
      return IdleClusters.SHARED.ask(
          impatient,
          cluster -> new TableStats(OffsetResolver.count(cluster, settings, plan().filter())));
    } catch (KafkaException | ValidationException e) {
      // The machine that plans may not reach the brokers. If the job cannot either, it will say so.
      LOG.info("Planning {} without a row count: {}", table.name(), e.getMessage());
      return TableStats.UNKNOWN;
    }
  }

  @Override
  public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
    List<String> formatMetadata =
        plan().metadataKeys().stream()
            .filter(key -> key.startsWith(ReadFormat.METADATA_PREFIX))
            .map(key -> key.substring(ReadFormat.METADATA_PREFIX.length()))
            .toList();
    RecordLayout layout = table.layout();
    RowDecoding decoding =
        new RowDecoding(
            layout,
            table
                .key()
                .map(key -> key.decoders(context, layout.key().type(), List.of()))
                .orElse(null),
            table.value().decoders(context, layout.value().type(), formatMetadata),
            table.tombstoneIsNull());
    boolean reduces = layout.upsert() && table.batch();
    return new DataStreamScanProvider() {
      @Override
      public DataStream<RowData> produceDataStream(
          ProviderContext names, StreamExecutionEnvironment env) {
        ScanPlan plan = reduces ? LatestPerKey.widen(plan(), layout.key()) : plan();
        DataStreamSource<RowData> records = read(env, decoding, plan);
        names.generateUid("kafka").ifPresent(records::uid);
        if (!reduces) {
          return result(records);
        }
        table.parallelism().ifPresent(records::setParallelism);
        return LatestPerKey.apply(records, plan, layout.key(), plan().producedType());
      }

      @Override
      public boolean isBounded() {
        return table.settings().bounded();
      }

      @Override
      public Optional<Integer> getParallelism() {
        return reduces ? Optional.empty() : table.parallelism();
      }
    };
  }

  private DataStreamSource<RowData> read(
      StreamExecutionEnvironment env, RowDecoding decoding, ScanPlan plan) {
    ScanSettings settings = table.settings();
    boolean checkpointing = !table.batch() && env.getCheckpointConfig().isCheckpointingEnabled();
    // Bounds would live on in an endless scan's savepoints, or in a group's committed offsets.
    boolean prunes = settings.bounded() && !settings.commitsOffsets(checkpointing);
    boolean watchesIdle =
        hasWatermarks() && !settings.bounded() && !settings.idleTimeout().isZero();
    return env.fromSource(
        new KafkaScan(settings, decoding, plan, prunes ? plan.filter() : Filter.ALL, watchesIdle),
        watchesIdle ? new AdvancingWatermarks(watermarks()) : watermarks(),
        "KafkaSource-" + table.name(),
        InternalTypeInfo.of(plan.producedType()));
  }

  private boolean isAppendOnly() {
    return !table.layout().upsert() && table.value().changes().containsOnly(RowKind.INSERT);
  }

  @Override
  protected boolean mayCount() {
    return isAppendOnly() && table.parallelism().isEmpty();
  }

  @Override
  protected PushDownSource fresh() {
    return new KafkaTableSource(table, session);
  }

  @Override
  protected Object table() {
    return table;
  }

  @Override
  public String asSummaryString() {
    return "Kafka topic " + table.settings().topics();
  }
}
