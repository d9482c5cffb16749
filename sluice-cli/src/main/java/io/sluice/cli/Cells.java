package io.sluice.cli;

import static java.time.format.DateTimeFormatter.ISO_LOCAL_TIME;

import java.time.LocalTime;
import java.util.stream.IntStream;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.utils.print.RowDataToStringConverter;

/**
 * A row as text. Flink 2.2 makes every TIME(p) a TIME(0), and so would not show the milliseconds
 * that such a column holds.
 */
final class Cells implements RowDataToStringConverter {
  private final ResolvedSchema schema;
  private final RowDataToStringConverter flinks;
  private final int[] timeColumns;

  Cells(ResolvedSchema schema, RowDataToStringConverter flinks) {
    this.schema = schema;
    this.flinks = flinks;
    timeColumns =
        IntStream.range(0, schema.getColumnCount())
            .filter(column -> isTime(schema.getColumns().get(column)))
            .toArray();
  }

  /** The columns, with the types by which Flink's client makes room for the text. */
  ResolvedSchema schema() {
    return ResolvedSchema.of(
        schema.getColumns().stream()
            .map(column -> isTime(column) ? column.copy(DataTypes.TIME(3)) : column)
            .toList());
  }

  @Override
  public String[] convert(RowData row) {
    String[] cells = flinks.convert(row);
    for (int column : timeColumns) {
      if (!row.isNullAt(column) && row.getInt(column) % 1000 > 0) {
        // Arithmetic can take a time past midnight.
        cells[column] =
            ISO_LOCAL_TIME.format(LocalTime.MIN.plusNanos(row.getInt(column) * 1_000_000L));
      }
    }
    return cells;
  }

  private static boolean isTime(Column column) {
    return column.getDataType().getLogicalType().is(LogicalTypeRoot.TIME_WITHOUT_TIME_ZONE);
  }
}
