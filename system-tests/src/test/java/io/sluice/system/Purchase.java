package io.sluice.system;

import io.sluice.testing.RandomData;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.Row;

/** One generated row of nested columns, which it can spell as JSON and as CSV. */
record Purchase(Row row) {
  static final String COLUMNS =
      """
      id INT, k ROW<a INT, b STRING> NOT NULL, n INT, word STRING, seen TIMESTAMP_LTZ(3),
      buyer ROW<name STRING, city STRING, geo ROW<lat DECIMAL(22, 2), zone_name STRING>, tags ARRAY<STRING>>,
      strict ROW<x INT NOT NULL, y STRING NOT NULL>""";

  /** Berlin's clocks go back two hours after this. */
  static final Instant FIRST_TIME = Instant.parse("2024-10-26T23:00:00Z");

  private static final RowType TYPE = RandomData.columns(COLUMNS);
  private static final List<String> WORDS = List.of("Ann", "Leeds", "Ghent", "a rather long word");

  static Purchase random(RandomData data, int id, int key) {
    Row geo = Row.of(maybe(data, BigDecimal.valueOf(small(data) * 25L, 2)), word(data));
    String[] tags = {data.pick(WORDS), data.pick(WORDS)};
    return new Purchase(
        Row.of(
            id,
            Row.of(key % 5, "key " + key / 5),
            maybe(data, small(data)),
            word(data),
            time(data.random().nextInt(16)),
            maybe(data, Row.of(word(data), word(data), maybe(data, geo), maybe(data, tags))),
            maybe(data, Row.of(small(data), data.pick(WORDS)))));
  }

  static Instant time(int quarterHours) {
    return FIRST_TIME.plusSeconds(900L * quarterHours);
  }

  String json() {
    return json(row, TYPE);
  }

  String keyJson() {
    return "{\"k\":" + json(row.getField(1), TYPE.getTypeAt(1)) + "}";
  }

  String csv() {
    return cells(fields(row), ",");
  }

  static String csvHeader() {
    return String.join(",", TYPE.getFieldNames());
  }

  private static String json(Object value, LogicalType type) {
    if (value instanceof Row row) {
      List<RowType.RowField> fields = ((RowType) type).getFields();
      return IntStream.range(0, fields.size())
          .mapToObj(
              i ->
                  "\"%s\":%s"
                      .formatted(
                          fields.get(i).getName(), json(row.getField(i), fields.get(i).getType())))
          .collect(Collectors.joining(",", "{", "}"));
    } else if (value instanceof String[] words) {
      return "[\"" + String.join("\",\"", words) + "\"]";
    }
    return value == null || value instanceof Number ? String.valueOf(value) : "\"" + value + '"';
  }

  private static String cells(Object[] values, String separator) {
    return Arrays.stream(values).map(Purchase::cell).collect(Collectors.joining(separator));
  }

  private static String cell(Object value) {
    if (value instanceof Row row) {
      return cell(fields(row));
    } else if (value instanceof Object[] elements) {
      return '"' + cells(elements, ";").replace("\"", "\"\"") + '"';
    }
    return value == null ? "" : value.toString();
  }

  private static Object[] fields(Row row) {
    return IntStream.range(0, row.getArity()).mapToObj(row::getField).toArray();
  }

  private static int small(RandomData data) {
    return data.random().nextInt(5);
  }

  private static String word(RandomData data) {
    return maybe(data, data.pick(WORDS));
  }

  private static <T> T maybe(RandomData data, T value) {
    return data.random().nextInt(5) == 0 ? null : value;
  }
}
