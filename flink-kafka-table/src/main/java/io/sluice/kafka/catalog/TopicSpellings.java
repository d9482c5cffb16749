package io.sluice.kafka.catalog;

import io.sluice.kafka.json.JsonFormatFactory;
import io.sluice.kafka.json.TimeSpelling;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;

/** How a topic's JSON spells the times of each column, so that an INSERT can do the same. */
final class TopicSpellings {
  private static final String OPTION = "json." + JsonFormatFactory.TIME_EXAMPLES.key() + ".";

  private final Map<String, Map<TimeSpelling, Integer>> counts = new HashMap<>();

  /**
   * @param column such as {@code buyer.born}; the elements of an array have its name
   */
  void add(String column, String text) {
    TimeSpelling.of(text)
        .ifPresent(
            spelling ->
                counts
                    .computeIfAbsent(column, unseen -> new LinkedHashMap<>())
                    .merge(spelling, 1, Integer::sum));
  }

  /** An option for each time column whose commonest spelling is not the format's default. */
  Map<String, String> options(List<DataTypes.Field> columns) {
    Map<String, String> options = new HashMap<>();
    columns.forEach(
        column -> addOptions(column.getName(), column.getDataType().getLogicalType(), options));
    return options;
  }

  private void addOptions(String column, LogicalType type, Map<String, String> options) {
    boolean hasDate = type.is(LogicalTypeFamily.TIMESTAMP);
    if (type instanceof RowType row) {
      row.getFields()
          .forEach(field -> addOptions(column + "." + field.getName(), field.getType(), options));
    } else if (type.is(LogicalTypeRoot.ARRAY)) {
      addOptions(column, type.getChildren().get(0), options);
    } else if (hasDate || type.is(LogicalTypeFamily.TIME)) {
      Map<TimeSpelling, Integer> seen = counts.getOrDefault(column, Map.of(TimeSpelling.SQL, 1));
      TimeSpelling usual = Collections.max(seen.entrySet(), Map.Entry.comparingByValue()).getKey();
      if (!usual.equals(TimeSpelling.SQL)) {
        boolean instant = type.is(LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE);
        options.put(OPTION + column, usual.example(hasDate, instant));
      }
    }
  }
}
