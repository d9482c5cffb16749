package io.sluice.csv.catalog;

import static org.junit.jupiter.api.Assertions.assertThrows;

import io.sluice.core.scan.BadRecordException;
import io.sluice.csv.Csv;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.Schema.UnresolvedPhysicalColumn;
import org.apache.flink.table.catalog.Catalog;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.catalog.exceptions.TableNotExistException;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;

/** A catalog whose tables are read without a Flink job. */
final class CatalogFolder {
  private final Path folder;
  private final Catalog catalog;

  /** With options as key, value, key, value. */
  CatalogFolder(Path folder, String... options) {
    this.folder = folder;
    Map<String, String> all = new HashMap<>(Map.of("path", folder.toString()));
    for (int i = 0; i < options.length; i += 2) {
      all.put(options[i], options[i + 1]);
    }
    catalog =
        new CsvCatalogFactory()
            .createCatalog(
                new FactoryUtil.DefaultCatalogContext(
                    "files", all, new Configuration(), getClass().getClassLoader()));
  }

  Catalog catalog() {
    return catalog;
  }

  CatalogTable table(String name) throws TableNotExistException {
    return (CatalogTable) catalog.getTable(new ObjectPath("csv", name));
  }

  /** The columns, such as {@code id BIGINT, item STRING}. */
  String columns(String name) throws TableNotExistException {
    return table(name).getUnresolvedSchema().getColumns().stream()
        .map(column -> column.toString().replace("`", ""))
        .collect(Collectors.joining(", "));
  }

  /** The rows, as {@link Csv#read} gives them. */
  List<String> rows(String name) throws TableNotExistException {
    CatalogTable table = table(name);
    RowType type =
        new RowType(
            table.getUnresolvedSchema().getColumns().stream()
                .map(UnresolvedPhysicalColumn.class::cast)
                .map(
                    column ->
                        new RowType.RowField(
                            column.getName(), ((DataType) column.getDataType()).getLogicalType()))
                .toList());
    String[] options =
        table.getOptions().entrySet().stream()
            .flatMap(option -> Stream.of(option.getKey(), option.getValue()))
            .toArray(String[]::new);
    return new Csv(folder, type, options)
        .readPath(Path.of(table.getOptions().get("path").replaceFirst("^file:", "")));
  }

  /** The columns and then the rows of a file with this text, with {@code " / "} between them. */
  String read(String text) throws TableNotExistException {
    String name = "t" + Integer.toHexString(text.hashCode());
    Csv.save(folder.resolve(name + ".csv"), text);
    return Stream.concat(Stream.of(columns(name)), rows(name).stream())
        .collect(Collectors.joining(" / "));
  }

  String error(String text) {
    return assertThrows(BadRecordException.class, () -> read(text)).getMessage();
  }
}
