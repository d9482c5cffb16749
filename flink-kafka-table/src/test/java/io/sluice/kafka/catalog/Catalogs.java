package io.sluice.kafka.catalog;

import io.sluice.localkafka.LocalKafka;
import io.sluice.testing.Sql;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What the catalog's tests share. */
final class Catalogs {
  private Catalogs() {}

  /**
   * Creates catalog {@code k}, by default on the shared broker; options are key, value, key, value.
   */
  static Sql create(Sql sql, String... options) {
    Map<String, String> all = new HashMap<>(Map.of("type", "kafka"));
    for (int i = 0; i < options.length; i += 2) {
      all.put(options[i], options[i + 1]);
    }
    all.computeIfAbsent(
        "properties.bootstrap.servers", key -> LocalKafka.shared().bootstrapServers());
    String with =
        all.entrySet().stream()
            .map(
                option ->
                    "'%s' = '%s'".formatted(option.getKey(), option.getValue().replace("'", "''")))
            .collect(Collectors.joining(", "));
    return sql.run("CREATE CATALOG k WITH (%s)", with);
  }

  /** A new topic of these values, in which a single quote stands for a double one. */
  static String topic(String... values) {
    String topic = LocalKafka.shared().newTopic("catalog", 1);
    LocalKafka.shared()
        .send(topic, Arrays.stream(values).map(v -> v.replace('\'', '"')).toArray(String[]::new));
    return topic;
  }

  static List<String> columns(Sql sql, String table) {
    return sql.rows("DESCRIBE " + table).stream()
        .map(row -> row.getField(0) + " " + row.getField(1))
        .toList();
  }

  /** The table's DDL, for a temporary table named {@code copied}. */
  static String ddl(Sql sql, String table) {
    return sql.lines("SHOW CREATE TABLE " + table)
        .get(0)
        .replaceFirst("CREATE TABLE \\S+", "CREATE TEMPORARY TABLE copied");
  }
}
