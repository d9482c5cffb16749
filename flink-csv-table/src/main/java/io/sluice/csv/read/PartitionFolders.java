package io.sluice.csv.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.core.fs.Path;
import org.jspecify.annotations.Nullable;

/** Hive-style folders, whose names give a column's value: {@code day=2024-03-15}. */
@Internal
public final class PartitionFolders {
  private static final String HIVE_NULL = "__HIVE_DEFAULT_PARTITION__";
  private static final String ESCAPED = "\"#%'*/:=?\\{}[]^<>|";

  private PartitionFolders() {}

  /** The values that a file's folders give, by column name. Empty stands for NULL. */
  public static Map<String, Optional<String>> valuesOf(Path file, String nullValue) {
    Map<String, Optional<String>> values = new LinkedHashMap<>();
    String[] names = file.getPath().split(Path.SEPARATOR, -1);
    for (int i = 0; i < names.length - 1; i++) {
      int sign = names[i].indexOf('=');
      if (sign > 0) {
        String value = names[i].substring(sign + 1);
        boolean isNull = value.equals(nullValue) || value.equals(HIVE_NULL);
        values.put(
            unescape(names[i].substring(0, sign)),
            isNull ? Optional.empty() : Optional.of(unescape(value)));
      }
    }
    return values;
  }

  /** As {@link #valuesOf(Path, String)}, by the index of the table's column. */
  static Map<Integer, Optional<String>> valuesOf(Path file, TableSpec table) {
    Map<Integer, Optional<String>> values = new HashMap<>();
    List<String> columns = table.type().getFieldNames();
    valuesOf(file, table.nullPartition())
        .forEach(
            (key, value) ->
                IntStream.range(0, columns.size())
                    .filter(
                        i ->
                            columns.contains(key)
                                ? columns.get(i).equals(key)
                                : columns.get(i).equalsIgnoreCase(key))
                    .forEach(i -> values.put(i, value)));
    return values;
  }

  public static String name(String key, @Nullable String value, String nullValue) {
    if (value == null) {
      return escape(key, false) + "=" + nullValue;
    }
    return escape(key, false)
        + "="
        + escape(value, value.equals(nullValue) || value.equals(HIVE_NULL));
  }

  private static String escape(String text, boolean evenFirst) {
    StringBuilder escaped = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char character = text.charAt(i);
      if (Character.isISOControl(character)
          || ESCAPED.indexOf(character) >= 0
          || (evenFirst && i == 0)) {
        escaped.append(
            HexFormat.of()
                .withUpperCase()
                .withPrefix("%")
                .formatHex(String.valueOf(character).getBytes(UTF_8)));
      } else {
        escaped.append(character);
      }
    }
    return escaped.toString();
  }

  private static String unescape(String text) {
    try {
      String decoded = URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
      return decoded.contains("\uFFFD") && !text.contains("\uFFFD") ? text : decoded;
    } catch (IllegalArgumentException e) {
      // A folder that a person named, such as rate=5%.
      return text;
    }
  }
}
