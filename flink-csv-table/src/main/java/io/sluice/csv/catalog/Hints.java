package io.sluice.csv.catalog;

import io.sluice.core.scan.BadRecordException;
import io.sluice.core.text.TimeRules;
import io.sluice.csv.options.CsvFormat;
import io.sluice.csv.options.CsvOptions;
import io.sluice.csv.read.TableSpec;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.types.logical.RowType;

/**
 * Flink fixes a table's columns before it reads a query's hints. So a table is inferred again with
 * them, and its columns are then read from the cells that were found in their places.
 */
final class Hints {
  static final String SET_ON_CATALOG =
      "A hint comes too late for this: set the option on the catalog, as with ALTER CATALOG `%s` SET (...).";

  private static final Set<String> FORMAT_KEYS =
      CsvFormat.OPTIONS.stream().map(ConfigOption::key).collect(Collectors.toSet());

  private Hints() {}

  /** Empty if the scan has no hint that bears on what was inferred. */
  static Optional<TableSpec> apply(
      DynamicTableFactory.Context scan,
      CatalogTable known,
      TableInference inference,
      TableFiles files) {
    Map<String, String> options = new HashMap<>(scan.getCatalogTable().getOptions());
    Map<String, String> hints = new HashMap<>(options);
    hints.entrySet().removeAll(known.getOptions().entrySet());
    RowType type = (RowType) scan.getPhysicalRowDataType().getLogicalType();
    boolean isOtherTable =
        hints.containsKey(CsvOptions.PATH.key()) || !type.getFieldNames().equals(names(known));
    hints.keySet().retainAll(FORMAT_KEYS);
    if (hints.isEmpty() || isOtherTable) {
      return Optional.empty();
    }
    CatalogTable hinted;
    try {
      hinted = inference.with(hints).infer(files);
    } catch (IOException | BadRecordException e) {
      // The scan meets the same, and reports it with its place.
      return Optional.empty();
    }
    List<String> names = names(hinted);
    if (names.containsAll(type.getFieldNames())) {
      names = type.getFieldNames();
    } else if (names.size() != type.getFieldCount()) {
      throw new ValidationException(
          "With %s, the table '%s' has the columns %s, not %s. %s"
              .formatted(
                  hints,
                  scan.getObjectIdentifier().getObjectName(),
                  names,
                  type.getFieldNames(),
                  SET_ON_CATALOG.formatted(scan.getObjectIdentifier().getCatalogName())));
    }
    options.keySet().removeAll(FORMAT_KEYS);
    hinted.getOptions().forEach(options::putIfAbsent);
    return Optional.of(
        TableSpec.of(
                type,
                known.getPartitionKeys(),
                Configuration.fromMap(options),
                TimeRules.sessionZone(scan.getConfiguration()))
            .withHeaderNames(names));
  }

  private static List<String> names(CatalogTable table) {
    return table.getUnresolvedSchema().getColumns().stream()
        .map(Schema.UnresolvedColumn::getName)
        .toList();
  }
}
