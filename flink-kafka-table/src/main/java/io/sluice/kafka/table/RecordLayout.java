package io.sluice.kafka.table;

import static org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.KEY_FIELDS;
import static org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.KEY_FIELDS_PREFIX;
import static org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.KEY_FORMAT;
import static org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.VALUE_FIELDS_INCLUDE;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.ValueFieldsStrategy;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.types.logical.RowType;

/**
 * Which columns stand in a record's key, and which in its value.
 *
 * @param upsert whether the key is the table's primary key, and a record replaces that key's last
 */
@Internal
public record RecordLayout(Part key, Part value, boolean upsert) implements Serializable {

  /**
   * @param type the row as its format knows it
   * @param columns for each of its fields, the table's physical column
   */
  public record Part(RowType type, List<Integer> columns) implements Serializable {
    static Part of(RowType table, List<String> names, String prefix) {
      List<Integer> columns = names.stream().map(table::getFieldIndex).toList();
      List<RowType.RowField> fields = new ArrayList<>();
      for (int column : columns) {
        String name = table.getFieldNames().get(column).substring(prefix.length());
        fields.add(new RowType.RowField(name, table.getTypeAt(column)));
      }
      return new Part(new RowType(false, fields), columns);
    }

    public int[] positions() {
      return columns.stream().mapToInt(Integer::intValue).toArray();
    }

    /** The positions, with -1 in place of the columns that the other part has. */
    public int[] positionsExcept(Part other) {
      return columns.stream().mapToInt(c -> other.columns.contains(c) ? -1 : c).toArray();
    }
  }

  /**
   * @param upsertKey the primary key if the table is an upsert table, else empty
   */
  public static RecordLayout of(ReadableConfig options, RowType table, List<String> upsertKey) {
    List<String> keyFields = options.getOptional(KEY_FIELDS).orElse(upsertKey);
    String prefix = options.getOptional(KEY_FIELDS_PREFIX).orElse("");
    boolean upsert = !upsertKey.isEmpty();
    boolean keyInValue = options.get(VALUE_FIELDS_INCLUDE) == ValueFieldsStrategy.ALL;
    boolean hasKeyFormat = options.getOptional(KEY_FORMAT).isPresent();
    check(
        hasKeyFormat || !upsert,
        "A table with a PRIMARY KEY is an upsert table, whose key is the records' key. It needs the"
            + " option 'key.format'.");
    check(
        hasKeyFormat != keyFields.isEmpty(),
        "The options 'key.format' and 'key.fields' must be set together.");
    check(
        !upsert || Set.copyOf(keyFields).equals(Set.copyOf(upsertKey)),
        "Option 'key.fields' must name the columns of the PRIMARY KEY, or be left out.");
    check(
        prefix.isEmpty() || !keyInValue,
        "Option 'key.fields-prefix' needs 'value.fields-include' = 'EXCEPT_KEY'.");
    for (String field : keyFields) {
      check(
          table.getFieldIndex(field) >= 0,
          "Option 'key.fields' names '%s', but the physical columns are %s."
              .formatted(field, table.getFieldNames()));
      check(
          field.startsWith(prefix),
          "Key column '%s' does not begin with the 'key.fields-prefix' '%s'."
              .formatted(field, prefix));
    }
    List<String> valueFields =
        table.getFieldNames().stream().filter(f -> keyInValue || !keyFields.contains(f)).toList();
    return new RecordLayout(
        Part.of(table, keyFields, prefix), Part.of(table, valueFields, ""), upsert);
  }

  private static void check(boolean holds, String otherwise) {
    if (!holds) {
      throw new ValidationException(otherwise);
    }
  }
}
