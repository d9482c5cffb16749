package io.sluice.core.scan;

import io.sluice.core.filter.Column;
import io.sluice.core.filter.Filter;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.connector.Projection;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;

/**
 * What the planner has asked of a scan.
 *
 * @param physicalType the table's physical columns
 * @param columns what each field of the produced type stands for: physical ones, then metadata
 * @param limit the rows after which each reader may stop
 */
@Internal
public record ScanPlan(
    RowType physicalType, List<Column> columns, RowType producedType, Filter filter, long limit)
    implements Serializable {

  public static final long NO_LIMIT = Long.MAX_VALUE;

  /** Every physical column of every row. */
  public static ScanPlan of(RowType physicalType) {
    List<Column> columns =
        IntStream.range(0, physicalType.getFieldCount())
            .<Column>mapToObj(Column.Physical::of)
            .toList();
    return new ScanPlan(physicalType, columns, physicalType, Filter.ALL, NO_LIMIT);
  }

  /** Reads just these columns or nested fields, each a path of indexes, and no metadata. */
  public ScanPlan project(int[]... paths) {
    List<Column> projected = Arrays.stream(paths).<Column>map(Column.Physical::of).toList();
    RowType type = (RowType) Projection.of(paths).project(physicalType);
    return new ScanPlan(physicalType, projected, type, filter, limit);
  }

  /** Reads these metadata columns, which end the given type, in place of any others. */
  public ScanPlan withMetadata(List<String> keys, RowType type) {
    List<Column> all =
        Stream.concat(
                columns.stream().filter(Column.Physical.class::isInstance),
                keys.stream().map(Column.Metadata::new))
            .toList();
    return new ScanPlan(physicalType, all, type, filter, limit);
  }

  /** Also reads this column, as the last field, unless it is read already. */
  public ScanPlan including(Column column, LogicalType type) {
    if (columns.contains(column)) {
      return this;
    }
    List<RowType.RowField> fields = new ArrayList<>(producedType.getFields());
    fields.add(new RowType.RowField("$hidden" + fields.size(), type));
    List<Column> all = Stream.concat(columns.stream(), Stream.of(column)).toList();
    return new ScanPlan(physicalType, all, new RowType(false, fields), filter, limit);
  }

  public ScanPlan withFilter(Filter replacement) {
    return new ScanPlan(physicalType, columns, producedType, replacement, limit);
  }

  public ScanPlan withLimit(long rows) {
    return new ScanPlan(physicalType, columns, producedType, filter, rows);
  }

  public List<String> metadataKeys() {
    return columns.stream()
        .flatMap(
            column -> column instanceof Column.Metadata m ? Stream.of(m.key()) : Stream.empty())
        .toList();
  }
}
