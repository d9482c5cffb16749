package io.sluice.kafka;

import io.sluice.core.scan.OnError;
import io.sluice.kafka.client.ClientSettings;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Expressions;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.types.AbstractDataType;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;

/**
 * Describes a Kafka table for the Table API, with the same options as DDL. The descriptor serves as
 * a source and as a sink.
 *
 * <pre>{@code
 * tableEnv.createTemporaryTable("scores", KafkaTable.json("scores", properties, rowType));
 * }</pre>
 */
@PublicEvolving
public final class KafkaTable {
  private final Schema.Builder schema = Schema.newBuilder();
  private final Map<String, String> options = new LinkedHashMap<>();

  private KafkaTable() {}

  public static KafkaTable builder() {
    return new KafkaTable();
  }

  /**
   * A topic of JSON objects.
   *
   * @param properties those of Kafka's clients, such as {@code bootstrap.servers}
   * @param rowType the columns, as a {@code DataTypes.ROW}
   */
  public static TableDescriptor json(String topic, Properties properties, DataType rowType) {
    return builder().topic(topic).properties(properties).fields(rowType).json().build();
  }

  /** As {@link #json(String, Properties, DataType)}. */
  public static TableDescriptor json(String topic, Properties properties, RowType rowType) {
    return json(topic, properties, DataTypes.of(rowType));
  }

  /** A topic of Avro records, with the schema that Flink derives from the columns. */
  public static TableDescriptor avro(String topic, Properties properties, DataType rowType) {
    return builder().topic(topic).properties(properties).fields(rowType).avro().build();
  }

  /** As {@link #avro(String, Properties, DataType)}. */
  public static TableDescriptor avro(String topic, Properties properties, RowType rowType) {
    return avro(topic, properties, DataTypes.of(rowType));
  }

  public KafkaTable topic(String... topics) {
    return option("topic", String.join(";", topics));
  }

  public KafkaTable bootstrapServers(String servers) {
    return property("bootstrap.servers", servers);
  }

  /** A property of Kafka's clients, such as {@code group.id}. */
  public KafkaTable property(String name, String value) {
    return option(ClientSettings.PREFIX + name, value);
  }

  /** Properties of Kafka's clients, whose values may also be numbers, classes or lists. */
  public KafkaTable properties(Properties properties) {
    properties.stringPropertyNames().forEach(name -> property(name, properties.getProperty(name)));
    properties.forEach((name, value) -> property(name.toString(), text(value)));
    return this;
  }

  public KafkaTable json() {
    return format("json");
  }

  public KafkaTable avro() {
    return format("avro");
  }

  /** Avro records written with this schema, in its JSON form. */
  public KafkaTable avro(String writerSchema) {
    return avro().option("avro.schema", writerSchema);
  }

  /** Avro records whose schemas are in a schema registry. */
  public KafkaTable avroWithRegistry(String url) {
    return format("avro-confluent").option("avro-confluent.url", url);
  }

  /** The format of the records' values: any that Flink has. */
  public KafkaTable format(String format) {
    return option("format", format);
  }

  public KafkaTable field(String name, AbstractDataType<?> type) {
    schema.column(name, type);
    return this;
  }

  /** A column for each field of a {@code DataTypes.ROW}. */
  public KafkaTable fields(DataType rowType) {
    schema.fromRowDataType(rowType);
    return this;
  }

  /** A read-only column of metadata, such as {@code offset} or {@code timestamp}. */
  public KafkaTable metadata(String name, AbstractDataType<?> type, String key) {
    schema.columnByMetadata(name, type, key, true);
    return this;
  }

  /** Makes a time column the event time, for rows that come at most this late. */
  public KafkaTable watermark(String column, Duration delay) {
    schema.watermark(
        column, Expressions.$(column).minus(Expressions.lit(delay.toMillis()).millis()));
    return this;
  }

  /** Puts these columns in the records' keys. */
  public KafkaTable key(String format, String... columns) {
    return option("key.format", format).option("key.fields", String.join(";", columns));
  }

  /** Makes this an upsert table. The columns must be NOT NULL. */
  public KafkaTable primaryKey(String keyFormat, String... columns) {
    schema.primaryKey(columns);
    return option("key.format", keyFormat);
  }

  public KafkaTable startFromEarliest() {
    return option("scan.startup.mode", "earliest-offset");
  }

  public KafkaTable startFromLatest() {
    return option("scan.startup.mode", "latest-offset");
  }

  /** Ends a scan at the offsets of its start, in streaming mode too. */
  public KafkaTable bounded() {
    return option("scan.bounded.mode", "latest-offset");
  }

  /** Skips bad records: {@code scan.on-error} = {@code skip}. */
  public KafkaTable ignoreParseErrors() {
    return option(OnError.OPTION.key(), OnError.SKIP.toString());
  }

  /** Sends bad records to a topic. */
  public KafkaTable deadLetterTopic(String topic) {
    return option(OnError.OPTION.key(), OnError.DEAD_LETTER.toString())
        .option(KafkaOptions.DEAD_LETTER_TOPIC.key(), topic);
  }

  /** Writes in transactions, whose ids begin with a prefix that no other sink uses. */
  public KafkaTable exactlyOnce(String transactionalIdPrefix) {
    return option("sink.delivery-guarantee", "exactly-once")
        .option("sink.transactional-id-prefix", transactionalIdPrefix);
  }

  /** Any option of the {@code kafka-table} connector. */
  public KafkaTable option(String key, String value) {
    options.put(key, value);
    return this;
  }

  public TableDescriptor build() {
    TableDescriptor.Builder table =
        TableDescriptor.forConnector(KafkaTableFactory.IDENTIFIER).schema(schema.build());
    options.forEach(table::option);
    return table.build();
  }

  private static String text(Object value) {
    if (value instanceof Collection<?> list) {
      return list.stream().map(KafkaTable::text).collect(Collectors.joining(","));
    }
    return value instanceof Class<?> type ? type.getName() : value.toString();
  }
}
