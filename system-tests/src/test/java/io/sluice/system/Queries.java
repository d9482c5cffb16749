package io.sluice.system;

import io.sluice.testing.RandomData;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.types.Row;

/**
 * Seeded queries that read the table {@code t} and its view {@code v} several times. Each gives one
 * column of text. They share few filters, since the planner merges scans whose filters are equal.
 */
final class Queries {
  private static final List<String> COLUMNS =
      List.of(
          ("id k k.a k.b n word seen buyer buyer.name buyer.city buyer.geo buyer.geo.lat"
                  + " buyer.geo.zone_name buyer.tags strict strict.x strict.y pos place stamp")
              .split(" "));

  /** Columns of one type, to join by. */
  private static final List<List<String>> COMPARABLE =
      List.of(
          List.of("id", "n", "k.a", "strict.x"),
          List.of("word", "buyer.city", "buyer.name", "buyer.geo.zone_name", "strict.y"),
          List.of("pos", "id"));

  private final RandomData data;
  private final List<Row> rows;
  private final List<String> filters;

  Queries(long seed, List<Row> rows) {
    data = new RandomData(seed);
    this.rows = rows;
    filters = Stream.of(data.pick(List.of("TRUE", condition())), condition()).toList();
  }

  String view() {
    return "CREATE TEMPORARY VIEW v AS SELECT * FROM t AS a WHERE " + filter("a");
  }

  /** A query whose rows never change, if the table's do not. */
  String appending() {
    List<String> keys = data.pick(COMPARABLE);
    String left = "a." + data.pick(keys);
    String right = "b." + data.pick(keys);
    return switch (data.random().nextInt(4)) {
      case 0 -> scan(text("a"), "a") + " UNION ALL " + scan(text("b"), "b");
      case 1 -> "%s AND %s IN (%s)".formatted(scan(text("a"), "a"), left, scan(right, "b"));
      case 2 ->
          "SELECT %s || %s FROM %s AS a JOIN %s AS b ON %s = %s WHERE %s AND %s"
              .formatted(
                  text("a"), text("b"), table(), table(), left, right, filter("a"), filter("b"));
      default -> scan(text("a"), "a");
    };
  }

  String updating() {
    return switch (data.random().nextInt(3)) {
      case 0 ->
          "(%s HAVING COUNT(*) > 0) UNION ALL (%s)"
              .formatted(scan("CAST(COUNT(*) AS STRING)", "a"), appending());
      case 1 -> "(%s) EXCEPT (%s)".formatted(appending(), appending());
      default ->
          "SELECT line || CAST(COUNT(*) AS STRING) FROM ((%s) UNION ALL (%s)) AS lines(line) GROUP BY line"
              .formatted(appending(), appending());
    };
  }

  private String scan(String selected, String alias) {
    return "SELECT %s FROM %s AS %s WHERE %s".formatted(selected, table(), alias, filter(alias));
  }

  private String table() {
    return data.pick(List.of("t", "t", "v"));
  }

  private String filter(String alias) {
    return data.pick(List.of(filters.get(0), filters.get(0), filters.get(1)))
        .replace("@", alias + ".");
  }

  private String text(String alias) {
    return Stream.generate(() -> data.pick(COLUMNS))
        .limit(1 + data.random().nextInt(3))
        .map(column -> "COALESCE(CAST(%s.%s AS STRING), 'none')".formatted(alias, column))
        .collect(Collectors.joining(" || ' ' || "));
  }

  private String condition() {
    String test = test();
    return switch (data.random().nextInt(4)) {
      case 0 -> "(%s OR %s)".formatted(test, test());
      case 1 -> "(%s AND %s)".formatted(test, test());
      default -> test;
    };
  }

  private String test() {
    Row row = data.pick(rows);
    int small = data.random().nextInt(1, 4);
    String localTime = "TIMESTAMP '2024-10-27 0%d:30:00'".formatted(small);
    List<String> tests =
        List.of(
            "@pos ? " + row.getField(row.getArity() - 3),
            "@place ? '%s'".formatted(row.getField(row.getArity() - 2)),
            "@stamp ? " + localTime,
            "@stamp ? TO_TIMESTAMP_LTZ(%d, 3)".formatted(Purchase.time(3 * small).toEpochMilli()),
            "@stamp ? CURRENT_TIMESTAMP - INTERVAL '1' HOUR",
            "@seen ? " + localTime,
            "@n ? " + small,
            "@k.a ? " + small,
            "@buyer.city ? 'Ghent'",
            "@buyer.geo.lat ? 0.5",
            "@buyer.geo.zone_name IS NULL",
            "@strict.x ? " + small);
    return data.pick(tests).replace("?", data.pick(List.of("<", "<=", "=", "<>", ">=", ">")));
  }
}
