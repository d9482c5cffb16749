package io.sluice.query.sink;

import java.io.Serializable;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/**
 * Draws rows as a table.
 *
 * @param marksChanges whether a first column tells new rows ({@code +}) from removed ones
 */
@Internal
public record TextTable(List<String> columns, boolean marksChanges, ZoneId zone)
    implements Serializable {
  /** A longer cell is shown whole, but the others are not padded to it. */
  private static final int MAX_PADDED_WIDTH = 80;

  /** These could drive the terminal or break a line. */
  private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

  public String draw(List<Row> rows) {
    List<List<String>> lines = new ArrayList<>();
    lines.add(cells("op", columns.stream()));
    for (Row row : rows) {
      lines.add(
          cells(
              row.getKind() == RowKind.DELETE ? "-" : "+",
              IntStream.range(0, row.getArity()).mapToObj(i -> text(row.getField(i)))));
    }
    int[] widths = new int[lines.get(0).size()];
    for (List<String> line : lines) {
      Arrays.setAll(
          widths, i -> Math.max(widths[i], Math.min(width(line.get(i)), MAX_PADDED_WIDTH)));
    }
    String rule =
        Arrays.stream(widths)
            .mapToObj(width -> "-".repeat(width + 2))
            .collect(Collectors.joining("+", "+", "+\n"));
    StringBuilder table = new StringBuilder(rule);
    for (int n = 0; n < lines.size(); n++) {
      for (int i = 0; i < widths.length; i++) {
        String cell = lines.get(n).get(i);
        table
            .append("| ")
            .append(cell)
            .append(" ".repeat(Math.max(0, widths[i] - width(cell)) + 1));
      }
      table.append("|\n").append(n == 0 || n == lines.size() - 1 ? rule : "");
    }
    return table.toString();
  }

  private List<String> cells(String mark, Stream<String> values) {
    return Stream.concat(marksChanges ? Stream.of(mark) : Stream.empty(), values)
        .map(
            cell ->
                CONTROL
                    .matcher(cell)
                    .replaceAll(control -> "\\\\u%04x".formatted((int) control.group().charAt(0))))
        .toList();
  }

  private static int width(String cell) {
    return cell.codePointCount(0, cell.length());
  }

  private String text(@Nullable Object value) {
    if (value == null) {
      return "NULL";
    } else if (value instanceof byte[] bytes) {
      return "x'" + HexFormat.of().formatHex(bytes) + "'";
    } else if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    } else if (value instanceof Instant instant) {
      return text(LocalDateTime.ofInstant(instant, zone));
    } else if (value instanceof LocalDateTime time) {
      return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time).replace('T', ' ');
    } else if (value instanceof LocalTime time) {
      return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    } else if (value instanceof Row row) {
      return listed(row.getArity(), row::getField, "(", ")");
    } else if (value.getClass().isArray()) {
      return listed(Array.getLength(value), i -> Array.get(value, i), "[", "]");
    } else if (value instanceof List<?> list) {
      return listed(list.size(), list::get, "[", "]");
    } else if (value instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .map(entry -> text(entry.getKey()) + "=" + text(entry.getValue()))
          .collect(Collectors.joining(", ", "{", "}"));
    }
    return value.toString();
  }

  private String listed(
      int count, IntFunction<@Nullable Object> values, String open, String close) {
    return IntStream.range(0, count)
        .mapToObj(i -> text(values.apply(i)))
        .collect(Collectors.joining(", ", open, close));
  }
}
