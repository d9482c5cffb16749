package io.sluice.query.sink;

import io.sluice.core.row.ArrayAsRow;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.LocalDate;
import java.time.temporal.JulianFields;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.Type;

/**
 * Hands rows to Parquet. Flink 2.2's ParquetRowDataWriter gives a time before 1970 a negative time
 * of day, and lets nanoseconds overflow.
 */
final class ParquetRows {
  private static final long JULIAN_1970 = LocalDate.EPOCH.getLong(JulianFields.JULIAN_DAY);
  private static final long MILLIS_PER_DAY = TimeUnit.DAYS.toMillis(1);
  private static final int INT96_BYTES = 12;

  private final RecordConsumer out;
  private final Field[] columns;

  /** Writes the value at one position of a row, which is not NULL. */
  private interface ValueWriter {
    void write(RowData row, int at);
  }

  private record Field(String name, int index, boolean required, ValueWriter value) {}

  ParquetRows(RowType type, GroupType schema, RecordConsumer out) {
    this.out = out;
    columns = fields(type.getChildren(), schema);
  }

  void write(RowData row) {
    out.startMessage();
    writeFields(columns, row);
    out.endMessage();
  }

  private Field[] fields(List<LogicalType> types, GroupType group) {
    return IntStream.range(0, types.size())
        .mapToObj(
            i -> {
              Type stored = group.getType(i);
              boolean required = stored.isRepetition(Type.Repetition.REQUIRED);
              return new Field(stored.getName(), i, required, plan(types.get(i), stored));
            })
        .toArray(Field[]::new);
  }

  private ValueWriter plan(LogicalType type, Type stored) {
    return switch (type.getTypeRoot()) {
      case BOOLEAN -> (row, at) -> out.addBoolean(row.getBoolean(at));
      case TINYINT -> (row, at) -> out.addInteger(row.getByte(at));
      case SMALLINT -> (row, at) -> out.addInteger(row.getShort(at));
      case INTEGER, DATE, TIME_WITHOUT_TIME_ZONE -> (row, at) -> out.addInteger(row.getInt(at));
      case BIGINT -> (row, at) -> out.addLong(row.getLong(at));
      case FLOAT -> (row, at) -> out.addFloat(row.getFloat(at));
      case DOUBLE -> (row, at) -> out.addDouble(row.getDouble(at));
      case DECIMAL -> decimal((DecimalType) type, stored.asPrimitiveType().getTypeLength());
      case CHAR, VARCHAR -> (row, at) -> addBytes(row.getString(at).toBytes());
      case BINARY, VARBINARY -> (row, at) -> addBytes(row.getBinary(at));
      case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
          timestamp(LogicalTypeChecks.getPrecision(type), stored);
      case ROW -> nestedRow(fields(type.getChildren(), stored.asGroupType()));
      case ARRAY -> array(type.getChildren(), stored.asGroupType().getType(0).asGroupType());
      case MAP -> map(type.getChildren(), stored.asGroupType().getType(0).asGroupType());
      case MULTISET ->
          map(
              List.of(type.getChildren().get(0), new IntType()),
              stored.asGroupType().getType(0).asGroupType());
      default -> throw new UnsupportedOperationException(type.asSummaryString());
    };
  }

  private ValueWriter decimal(DecimalType type, int length) {
    byte[] padded = new byte[length];
    return (row, at) -> {
      byte[] digits = row.getDecimal(at, type.getPrecision(), type.getScale()).toUnscaledBytes();
      Arrays.fill(padded, (byte) (digits[0] < 0 ? -1 : 0));
      System.arraycopy(digits, 0, padded, length - digits.length, digits.length);
      addBytes(padded);
    };
  }

  private ValueWriter timestamp(int precision, Type stored) {
    if (!(stored.getLogicalTypeAnnotation() instanceof TimestampLogicalTypeAnnotation int64)) {
      return (row, at) -> addBytes(int96(row.getTimestamp(at, precision)));
    }
    TimeUnit unit =
        switch (int64.getUnit()) {
          case MILLIS -> TimeUnit.MILLISECONDS;
          case MICROS -> TimeUnit.MICROSECONDS;
          case NANOS -> TimeUnit.NANOSECONDS;
        };
    return (row, at) -> out.addLong(int64(row.getTimestamp(at, precision), unit, stored.getName()));
  }

  private static byte[] int96(TimestampData time) {
    long millisOfDay = Math.floorMod(time.getMillisecond(), MILLIS_PER_DAY);
    return ByteBuffer.allocate(INT96_BYTES)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putLong(TimeUnit.MILLISECONDS.toNanos(millisOfDay) + time.getNanoOfMillisecond())
        .putInt((int) (JULIAN_1970 + Math.floorDiv(time.getMillisecond(), MILLIS_PER_DAY)))
        .array();
  }

  private static long int64(TimestampData time, TimeUnit unit, String column) {
    try {
      return Math.addExact(
          Math.multiplyExact(time.getMillisecond(), unit.convert(1, TimeUnit.MILLISECONDS)),
          unit.convert(time.getNanoOfMillisecond(), TimeUnit.NANOSECONDS));
    } catch (ArithmeticException e) {
      throw new IllegalArgumentException(
          "Column '%s' has the time %s, which 64 bits of nanoseconds cannot hold. Set 'parquet.timestamp.time.unit' to micros."
              .formatted(column, time),
          e);
    }
  }

  private ValueWriter nestedRow(Field[] fields) {
    return (row, at) -> {
      out.startGroup();
      writeFields(fields, row.getRow(at, fields.length));
      out.endGroup();
    };
  }

  private ValueWriter array(List<LogicalType> element, GroupType entry) {
    Field[] fields = fields(element, entry);
    return (row, at) -> writeEntries(entry.getName(), fields, new ArrayAsRow(row.getArray(at)));
  }

  private ValueWriter map(List<LogicalType> keyAndValue, GroupType entry) {
    Field[] fields = fields(keyAndValue, entry);
    return (row, at) -> {
      MapData map = row.getMap(at);
      writeEntries(
          entry.getName(),
          fields,
          new ArrayAsRow(map.keyArray()),
          new ArrayAsRow(map.valueArray()));
    };
  }

  /** Writes a list or a map, given the values of each field of its entries. */
  private void writeEntries(String name, Field[] fields, RowData... values) {
    out.startGroup();
    if (values[0].getArity() > 0) {
      out.startField(name, 0);
      for (int i = 0; i < values[0].getArity(); i++) {
        out.startGroup();
        for (Field field : fields) {
          writeField(field, values[field.index], i);
        }
        out.endGroup();
      }
      out.endField(name, 0);
    }
    out.endGroup();
  }

  private void writeFields(Field[] fields, RowData row) {
    for (Field field : fields) {
      writeField(field, row, field.index);
    }
  }

  private void writeField(Field field, RowData row, int at) {
    if (!row.isNullAt(at)) {
      out.startField(field.name, field.index);
      field.value.write(row, at);
      out.endField(field.name, field.index);
    } else if (field.required) {
      throw new IllegalArgumentException(
          "'%s' is NULL, which Parquet allows neither for a map's key nor where the type says NOT NULL."
              .formatted(field.name));
    }
  }

  private void addBytes(byte[] bytes) {
    out.addBinary(Binary.fromReusedByteArray(bytes));
  }
}
