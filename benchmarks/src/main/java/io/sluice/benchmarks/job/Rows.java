package io.sluice.benchmarks.job;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Objects;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * What a job gave, whatever the order.
 *
 * @param checksum the sum of the rows' hashes, or 0 if they were only counted
 */
public record Rows(long count, long checksum) implements Serializable {
  static final Rows NONE = new Rows(0, 0);

  Rows plus(Rows more) {
    return new Rows(count + more.count, checksum + more.checksum);
  }

  /** Numbers hash by value alone, so that an inferred column equals a declared one. */
  static long hash(@Nullable Object value, LogicalType type) {
    if (value instanceof Number number) {
      return mix(Double.doubleToLongBits(number.doubleValue()));
    } else if (value instanceof DecimalData decimal) {
      return hash(decimal.toBigDecimal(), type);
    } else if (value instanceof RowData row) {
      long hash = 0;
      for (int i = 0; i < row.getArity(); i++) {
        LogicalType field = ((RowType) type).getTypeAt(i);
        hash = mix(hash) + hash(RowData.createFieldGetter(field, i).getFieldOrNull(row), field);
      }
      return mix(hash);
    } else if (value instanceof ArrayData array) {
      long hash = 0;
      for (int i = 0; i < array.size(); i++) {
        hash = mix(hash) + hash(array, i, ((ArrayType) type).getElementType());
      }
      return hash;
    } else if (value instanceof MapData map) {
      ArrayData keys = map.keyArray();
      ArrayData values = map.valueArray();
      long hash = 0;
      for (int i = 0; i < map.size(); i++) {
        hash +=
            mix(
                mix(hash(keys, i, ((MapType) type).getKeyType()))
                    + hash(values, i, ((MapType) type).getValueType()));
      }
      return hash;
    }
    return value instanceof byte[] bytes ? Arrays.hashCode(bytes) : Objects.hashCode(value);
  }

  private static long hash(ArrayData array, int index, LogicalType type) {
    return hash(ArrayData.createElementGetter(type).getElementOrNull(array, index), type);
  }

  private static long mix(long value) {
    long spread = (value + 1) * 0x9E3779B97F4A7C15L;
    return spread ^ (spread >>> 29);
  }
}
