package io.sluice.query;

import static org.apache.flink.table.api.Expressions.lit;

import io.sluice.query.sink.Inserts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.table.api.ExplainDetail;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.config.ExecutionConfigOptions;
import org.apache.flink.table.api.config.ExecutionConfigOptions.UpsertMaterialize;
import org.apache.flink.table.api.internal.TableEnvironmentInternal;
import org.apache.flink.table.catalog.CatalogBaseTable;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.ContextResolvedTable;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.operations.Operation;

/**
 * What the planner knows of a query. It is read from EXPLAIN, since a cluster hides the planner's
 * classes from jobs.
 */
final class QueryPlan {
  private static final Pattern CHANGELOG = Pattern.compile(",? ?changelogMode=\\[([A-Z,]*)]\\)$");
  private static final Pattern SCAN =
      Pattern.compile("TableSourceScan\\(table=\\[\\[([^,\\]]+(?:, [^,\\]=]+(?=[,\\]])){0,2}).*");
  private static final Pattern SORT = Pattern.compile("SortLimit\\(orderBy=\\[(.*?)], offset");
  private static final List<String> SOURCE_OPTIONS = List.of("topic", "topic-pattern", "path");

  private final TableEnvironmentInternal tables;
  private final Table query;
  private final List<String> lines;

  QueryPlan(TableEnvironmentInternal tables, Table query) {
    this.tables = tables;
    this.query = query;
    lines = physicalPlan(query.explain(ExplainDetail.CHANGELOG_MODE));
  }

  private static List<String> physicalPlan(String explained) {
    return explained
        .lines()
        .dropWhile(line -> !line.startsWith("== Optimized Physical Plan"))
        .skip(1)
        .takeWhile(line -> !line.startsWith("== Optimized Execution Plan"))
        .filter(line -> !line.isBlank())
        .toList();
  }

  /** Whether rows of the result change or go after they have appeared. */
  boolean updates() {
    return lines.stream()
        .map(CHANGELOG::matcher)
        .filter(Matcher::find)
        .findFirst()
        .map(mode -> !mode.group(1).equals("I"))
        .orElseThrow();
  }

  /** The columns that identify an updated row: none if the result is one row, absent if unknown. */
  Optional<List<String>> key() {
    if (!updates()) {
      return Optional.empty();
    }
    var option = ExecutionConfigOptions.TABLE_EXEC_SINK_UPSERT_MATERIALIZE;
    UpsertMaterialize before = tables.getConfig().get(option);
    tables.getConfig().set(option, UpsertMaterialize.AUTO);
    try {
      List<String> key = query.getResolvedSchema().getColumnNames();
      if (!holdsKey(key)) {
        return Optional.empty();
      }
      for (int i = key.size() - 1; i >= 0; i--) {
        List<String> fewer = new ArrayList<>(key);
        fewer.remove(i);
        key = holdsKey(fewer) ? fewer : key;
      }
      return Optional.of(key);
    } finally {
      tables.getConfig().set(option, before);
    }
  }

  /** The planner adds a materializer just if a sink's key does not hold the query's own. */
  private boolean holdsKey(List<String> columns) {
    String constant = "constant key";
    List<String> key = Stream.concat(columns.stream(), Stream.of(constant)).toList();
    Operation insert =
        Inserts.into(Map.of("connector", "blackhole"), query.addColumns(lit(0).as(constant)), key);
    return physicalPlan(tables.explainInternal(List.of(insert))).stream()
        .noneMatch(line -> line.endsWith("upsertMaterialize=[true])"));
  }

  /** The terms of a final ORDER BY ... LIMIT, such as {@code total DESC}. */
  List<String> order() {
    return lines.stream()
        .filter(line -> !line.startsWith("Calc("))
        .limit(1)
        .map(SORT::matcher)
        .filter(Matcher::find)
        .flatMap(sort -> Stream.of(sort.group(1).split(", ")))
        .toList();
  }

  /**
   * Text that is equal for two queries if one can go on from the other's state. It leaves out what
   * a scan was told to skip, and its hints, which may hold secrets.
   */
  String fingerprint() {
    Stream<String> steps =
        lines.stream()
            .map(line -> line.replaceFirst("^[ :+-]*", "").replaceAll("\\$\\d+\\*", "*"))
            .map(line -> CHANGELOG.matcher(line).replaceFirst(")"))
            .map(
                line ->
                    SCAN.matcher(line)
                        .replaceFirst(
                            scan ->
                                Matcher.quoteReplacement("Scan(" + origin(scan.group(1)) + ")")));
    Stream<String> columns =
        query.getResolvedSchema().getColumns().stream()
            .map(
                column ->
                    "Column("
                        + column.getName()
                        + " "
                        + column.getDataType().getLogicalType().copy(true).asSummaryString()
                        + ")");
    return Stream.concat(steps, columns).collect(Collectors.joining("\n"));
  }

  /** The stored positions belong to a topic or path, whatever its table is called. */
  private String origin(String identifier) {
    String[] name = identifier.split(", ");
    if (name.length != 3) {
      return identifier;
    }
    Map<String, String> options =
        tables
            .getCatalogManager()
            .getTable(ObjectIdentifier.of(name[0], name[1], name[2]))
            .map(ContextResolvedTable::<CatalogBaseTable>getTable)
            .filter(table -> table instanceof CatalogTable)
            .map(CatalogBaseTable::getOptions)
            .orElse(Map.of());
    return SOURCE_OPTIONS.stream()
        .filter(options::containsKey)
        .map(key -> key + "=" + options.get(key))
        .findFirst()
        .orElse(identifier);
  }
}
