package io.sluice.csv.read;

import io.sluice.core.scan.OnError;
import io.sluice.csv.options.CsvFormat;
import io.sluice.csv.options.CsvOptions;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.connector.file.table.FileSystemConnectorOptions;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;

/**
 * A declared table, as far as reading its files goes.
 *
 * @param headerNames the name that each column has in a header, which is nearly always its own
 * @param partitionKeys the columns of PARTITIONED BY
 * @param nullPartition the folder value that stands for NULL
 */
@Internal
public record TableSpec(
    RowType type,
    List<String> headerNames,
    CsvFormat format,
    List<String> partitionKeys,
    String nullPartition,
    OnError onError)
    implements Serializable {

  public static TableSpec of(
      RowType type, List<String> partitionKeys, ReadableConfig options, ZoneId sessionZone) {
    CsvFormat.requireSupported(type);
    for (String key : partitionKeys) {
      if (type.getFieldIndex(key) < 0
          || CsvFormat.isNested(type.getTypeAt(type.getFieldIndex(key)))) {
        throw new ValidationException(
            "The partition key '%s' must be a physical column of a simple type.".formatted(key));
      }
    }
    return new TableSpec(
        type,
        List.copyOf(type.getFieldNames()),
        CsvFormat.of(options, sessionZone),
        List.copyOf(partitionKeys),
        options.get(FileSystemConnectorOptions.PARTITION_DEFAULT_NAME),
        OnError.of(
            options, options.get(CsvOptions.IGNORE_PARSE_ERRORS), CsvOptions.DEAD_LETTER_PATH));
  }

  public TableSpec withHeaderNames(List<String> names) {
    return new TableSpec(type, List.copyOf(names), format, partitionKeys, nullPartition, onError);
  }

  /** The columns under their names in a header. */
  RowType typeInFiles() {
    return RowType.of(
        type.getChildren().toArray(LogicalType[]::new), headerNames.toArray(String[]::new));
  }
}
