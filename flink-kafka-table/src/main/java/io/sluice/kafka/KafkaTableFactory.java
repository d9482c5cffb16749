package io.sluice.kafka;

import static org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.DELIVERY_GUARANTEE;
import static org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.KEY_FIELDS;
import static org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.KEY_FIELDS_PREFIX;
import static org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.KEY_FORMAT;
import static org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.PROPS_BOOTSTRAP_SERVERS;
import static org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.PROPS_GROUP_ID;
import static org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.SCAN_BOUNDED_MODE;
import static org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.SCAN_BOUNDED_SPECIFIC_OFFSETS;
import static org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.SCAN_BOUNDED_TIMESTAMP_MILLIS;
import static org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.SCAN_PARALLELISM;
import static org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.SCAN_STARTUP_MODE;
import static org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.SCAN_STARTUP_SPECIFIC_OFFSETS;
import static org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.SCAN_STARTUP_TIMESTAMP_MILLIS;
import static org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.SCAN_TOPIC_PARTITION_DISCOVERY;
import static org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.SINK_BUFFER_FLUSH_INTERVAL;
import static org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.SINK_BUFFER_FLUSH_MAX_ROWS;
import static org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.SINK_PARALLELISM;
import static org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.SINK_PARTITIONER;
import static org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.TOPIC;
import static org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.TOPIC_PATTERN;
import static org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.TRANSACTIONAL_ID_PREFIX;
import static org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.TRANSACTION_NAMING_STRATEGY;
import static org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.VALUE_FIELDS_INCLUDE;
import static org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.VALUE_FORMAT;

import io.sluice.core.scan.OnError;
import io.sluice.kafka.scan.KafkaTableSource;
import io.sluice.kafka.sink.KafkaTableSink;
import io.sluice.kafka.sink.SinkSettings;
import io.sluice.kafka.table.FormatOptions;
import io.sluice.kafka.table.TableOptions;
import io.sluice.kafka.table.Topics;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.factories.FactoryUtil;

/** The {@code kafka-table} connector. */
@Internal
public final class KafkaTableFactory implements DynamicTableSourceFactory, DynamicTableSinkFactory {
  public static final String IDENTIFIER = "kafka-table";

  private final Map<String, String> hiddenOptions;

  public KafkaTableFactory() {
    this(Map.of());
  }

  /**
   * @param hiddenOptions added to each table's own; a catalog passes its secrets so, since a
   *     table's options show in SHOW CREATE TABLE and in compiled plans
   */
  public KafkaTableFactory(Map<String, String> hiddenOptions) {
    this.hiddenOptions = Map.copyOf(hiddenOptions);
  }

  @Override
  public String factoryIdentifier() {
    return IDENTIFIER;
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of(PROPS_BOOTSTRAP_SERVERS);
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    Set<ConfigOption<?>> options = new HashSet<>(forwardOptions());
    options.removeAll(requiredOptions());
    Collections.addAll(
        options,
        FactoryUtil.FORMAT,
        KEY_FORMAT,
        KEY_FIELDS,
        KEY_FIELDS_PREFIX,
        VALUE_FORMAT,
        VALUE_FIELDS_INCLUDE,
        SCAN_BOUNDED_MODE,
        SCAN_BOUNDED_SPECIFIC_OFFSETS,
        SCAN_BOUNDED_TIMESTAMP_MILLIS,
        SINK_BUFFER_FLUSH_INTERVAL,
        SINK_BUFFER_FLUSH_MAX_ROWS,
        SinkSettings.SEMANTIC,
        OnError.OPTION,
        KafkaOptions.DEAD_LETTER_TOPIC,
        KafkaOptions.FAIL_ON_DATA_LOSS,
        KafkaOptions.SINK_FAIL_ON_DATA_LOSS,
        KafkaOptions.IDLE_PARTITION_TIMEOUT);
    return options;
  }

  @Override
  public Set<ConfigOption<?>> forwardOptions() {
    return Set.of(
        PROPS_BOOTSTRAP_SERVERS,
        PROPS_GROUP_ID,
        TOPIC,
        TOPIC_PATTERN,
        SCAN_STARTUP_MODE,
        SCAN_STARTUP_SPECIFIC_OFFSETS,
        SCAN_STARTUP_TIMESTAMP_MILLIS,
        SCAN_TOPIC_PARTITION_DISCOVERY,
        SCAN_PARALLELISM,
        SINK_PARTITIONER,
        SINK_PARALLELISM,
        DELIVERY_GUARANTEE,
        TRANSACTIONAL_ID_PREFIX,
        TRANSACTION_NAMING_STRATEGY);
  }

  @Override
  public DynamicTableSource createDynamicTableSource(Context context) {
    return KafkaTableSource.of(new TableOptions(this, complete(context)));
  }

  @Override
  public DynamicTableSink createDynamicTableSink(Context context) {
    return KafkaTableSink.of(new TableOptions(this, complete(context)));
  }

  private Context complete(Context context) {
    Map<String, String> options = new HashMap<>(hiddenOptions);
    options.putAll(context.getCatalogTable().getOptions());
    // Flink's changelog format for the registry has no default subject of its own.
    FormatOptions value = FormatOptions.ofValue(options);
    if (value.name().equals("debezium-avro-confluent")
        && !options.containsKey(value.prefix() + "schema-registry.subject")) {
      Topics.of(Configuration.fromMap(options))
          .single()
          .ifPresent(topic -> options.putIfAbsent(value.prefix() + "subject", topic + "-value"));
    }
    return TableOptions.replacing(context, options);
  }
}
