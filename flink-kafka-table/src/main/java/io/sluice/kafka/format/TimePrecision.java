package io.sluice.kafka.format;

import org.apache.flink.annotation.Internal;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.RowType.RowField;
import org.apache.flink.table.types.logical.TimeType;

/**
 * FlinkTypeFactory of Flink 2.2 turns every TIME(p) of SQL into TIME(0), and Flink's {@code csv}
 * format would cut its values to that.
 */
@Internal
public final class TimePrecision {
  private TimePrecision() {}

  /** The type with TIME(3) for each TIME(0), at any depth. */
  public static LogicalType withMillis(LogicalType type) {
    boolean nullable = type.isNullable();
    if (type instanceof TimeType time && time.getPrecision() == 0) {
      return new TimeType(nullable, 3);
    } else if (type instanceof ArrayType array) {
      return new ArrayType(nullable, withMillis(array.getElementType()));
    } else if (type instanceof MapType map) {
      return new MapType(nullable, withMillis(map.getKeyType()), withMillis(map.getValueType()));
    } else if (type instanceof RowType row) {
      return new RowType(
          nullable,
          row.getFields().stream()
              .map(field -> new RowField(field.getName(), withMillis(field.getType())))
              .toList());
    }
    return type;
  }
}
