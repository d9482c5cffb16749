package io.sluice.kafka.catalog;

import io.sluice.kafka.KafkaTableFactory;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.catalog.CatalogTable;
import org.jspecify.annotations.Nullable;

/**
 * Defines a topic's tables. Each is an ordinary {@code kafka-table}, so that SHOW CREATE TABLE
 * gives DDL that runs anywhere.
 *
 * @param watermark the delay on the record timestamp, or null for no event time
 */
record TopicTables(Connection connection, boolean stream, @Nullable Duration watermark) {

  /** The comment of a table that takes no INSERT, which tells the user and the sink's factory. */
  static final String FRAMED_JSON = "JSON with the frame of a schema registry. Read-only.";

  /** A topic's values, as columns and the options of their format. */
  record Payload(
      List<DataTypes.Field> columns, Map<String, String> options, @Nullable String comment) {}

  CatalogTable raw(String topic) {
    Schema.Builder schema =
        Schema.newBuilder()
            .column("key", DataTypes.BYTES())
            .column("value", DataTypes.BYTES())
            .columnByMetadata("topic", DataTypes.STRING(), true)
            .columnByMetadata("partition", DataTypes.INT(), true)
            .columnByMetadata("offset", DataTypes.BIGINT(), true)
            .columnByMetadata("timestamp", DataTypes.TIMESTAMP_LTZ(3), true)
            .columnByMetadata("timestampType", DataTypes.INT(), "timestamp-type-id", true);
    Map<String, String> formats =
        Map.of(
            "format",
            "raw",
            "key.format",
            "raw",
            "key.fields",
            "key",
            "value.fields-include",
            "EXCEPT_KEY");
    return table(topic, schema, "timestamp", formats).build();
  }

  CatalogTable typed(String topic, Payload payload) {
    Schema.Builder schema = Schema.newBuilder();
    payload.columns().forEach(column -> schema.column(column.getName(), column.getDataType()));
    String time = freeName("_timestamp", payload);
    schema
        .columnByMetadata(freeName("_partition", payload), DataTypes.INT(), "partition", true)
        .columnByMetadata(freeName("_offset", payload), DataTypes.BIGINT(), "offset", true)
        .columnByMetadata(time, DataTypes.TIMESTAMP_LTZ(3), "timestamp", true);
    return table(topic, schema, time, payload.options()).comment(payload.comment()).build();
  }

  /**
   * Makes a table read the whole topic, and move no group's offsets. A snapshot's end is left to
   * {@link CatalogTableFactory}, since a copy would inherit it from the options, and freeze.
   */
  static void readAsSnapshot(Map<String, String> options) {
    options.putIfAbsent("scan.startup.mode", "earliest-offset");
    if (options.containsKey("properties.group.id")) {
      options.put("properties.enable.auto.commit", "false");
      options.put("properties.commit.offsets.on.checkpoint", "false");
    }
  }

  private CatalogTable.Builder table(
      String topic, Schema.Builder schema, String time, Map<String, String> formats) {
    Map<String, String> options = new HashMap<>(connection.brokerOptions());
    options.put("connector", KafkaTableFactory.IDENTIFIER);
    options.put("topic", topic);
    options.putAll(formats);
    if (!stream) {
      readAsSnapshot(options);
    }
    if (watermark != null) {
      schema.watermark(time, "`" + time + "` - " + interval(watermark));
    }
    return CatalogTable.newBuilder().schema(schema.build()).options(options);
  }

  /** A field of the records keeps its name, and the metadata column gives way. */
  private static String freeName(String name, Payload payload) {
    boolean taken = payload.columns().stream().anyMatch(column -> column.getName().equals(name));
    return taken ? freeName("_" + name, payload) : name;
  }

  private static String interval(Duration delay) {
    if (delay.toMinutes() == 0) {
      String seconds = BigDecimal.valueOf(delay.toMillis(), 3).stripTrailingZeros().toPlainString();
      return "INTERVAL '" + seconds + "' SECOND";
    }
    return String.format(
        Locale.ROOT,
        "INTERVAL '%d %02d:%02d:%02d.%03d' DAY(3) TO SECOND(3)",
        delay.toDays(),
        delay.toHoursPart(),
        delay.toMinutesPart(),
        delay.toSecondsPart(),
        delay.toMillisPart());
  }
}
