package io.sluice.core.row;

import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/** Where a type's value lies in a binary row or array, beyond its eight-byte slot. */
enum Storage {
  SLOT_ONLY,
  /** Up to seven bytes in the slot, more behind the slots. */
  BYTES,
  WIDE_DECIMAL,
  WIDE_TIMESTAMP,
  NESTED;

  static Storage of(LogicalType type) {
    return switch (type.getTypeRoot()) {
      case CHAR, VARCHAR, BINARY, VARBINARY -> BYTES;
      case DECIMAL ->
          DecimalData.isCompact(LogicalTypeChecks.getPrecision(type)) ? SLOT_ONLY : WIDE_DECIMAL;
      case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
          TimestampData.isCompact(LogicalTypeChecks.getPrecision(type))
              ? SLOT_ONLY
              : WIDE_TIMESTAMP;
      case ROW, STRUCTURED_TYPE, ARRAY, MAP, MULTISET, RAW, VARIANT -> NESTED;
      default -> SLOT_ONLY;
    };
  }

  /** The count of bytes that a slot points to. A NULL's slot is zero, and points to none. */
  int extent(long slot) {
    if (slot == 0) {
      return 0;
    }
    return switch (this) {
      case SLOT_ONLY -> 0;
      case BYTES -> slot < 0 ? 0 : Words.roundUp((int) slot);
      case WIDE_DECIMAL -> 16;
      case WIDE_TIMESTAMP -> 8;
      case NESTED -> Words.roundUp((int) slot);
    };
  }

  static int offset(long slot) {
    return (int) (slot >>> 32);
  }

  static long pointTo(int offset, long slot) {
    return (long) offset << 32 | (slot & 0xFFFFFFFFL);
  }
}
