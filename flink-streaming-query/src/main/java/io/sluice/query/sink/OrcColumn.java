package io.sluice.query.sink;

import io.sluice.core.row.ArrayAsRow;
import java.time.Instant;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ListColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MapColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MultiValuedColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.orc.TypeDescription;

/**
 * How ORC stores a type, and how a value gets into its vector. Flink 2.2's RowDataVectorizer passes
 * times through the machine's zone, and its schema has ORC cut a string to its declared length.
 */
record OrcColumn(TypeDescription stored, Setter setter) {
  private static final int NANOS_PER_MILLI = 1_000_000;
  private static final int NANOS_PER_SECOND = 1_000_000_000;

  /** Copies the value at one position of a row, which is not NULL. */
  interface Setter {
    void set(ColumnVector vector, int index, RowData row, int at);
  }

  private interface Getter<T> {
    T get(RowData row, int at);
  }

  private interface LongGetter {
    long get(RowData row, int at);
  }

  private interface DoubleGetter {
    double get(RowData row, int at);
  }

  static OrcColumn of(LogicalType type) {
    return switch (type.getTypeRoot()) {
      case BOOLEAN ->
          whole(TypeDescription.createBoolean(), (row, at) -> row.getBoolean(at) ? 1 : 0);
      case TINYINT -> whole(TypeDescription.createByte(), RowData::getByte);
      case SMALLINT -> whole(TypeDescription.createShort(), RowData::getShort);
      case INTEGER -> whole(TypeDescription.createInt(), RowData::getInt);
      case BIGINT -> whole(TypeDescription.createLong(), RowData::getLong);
      case DATE -> whole(TypeDescription.createDate(), RowData::getInt);
      case FLOAT -> floating(TypeDescription.createFloat(), RowData::getFloat);
      case DOUBLE -> floating(TypeDescription.createDouble(), RowData::getDouble);
      case DECIMAL -> decimal((DecimalType) type);
      case CHAR, VARCHAR ->
          bytes(TypeDescription.createString(), (row, at) -> row.getString(at).toBytes());
      case BINARY, VARBINARY -> bytes(TypeDescription.createBinary(), RowData::getBinary);
      // This version of ORC has no type for instants, so they are written as timestamps in UTC.
      case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
          timestamp(LogicalTypeChecks.getPrecision(type));
      case ROW -> struct((RowType) type);
      case ARRAY -> list(of(type.getChildren().get(0)));
      case MAP -> map(of(type.getChildren().get(0)), of(type.getChildren().get(1)));
      case MULTISET -> map(of(type.getChildren().get(0)), of(new IntType()));
      default -> throw new UnsupportedOperationException(type.asSummaryString());
    };
  }

  static OrcColumn[] fieldsOf(RowType type) {
    return type.getChildren().stream().map(OrcColumn::of).toArray(OrcColumn[]::new);
  }

  static void setAll(OrcColumn[] fields, ColumnVector[] vectors, int index, RowData row) {
    for (int at = 0; at < fields.length; at++) {
      fields[at].set(vectors[at], index, row, at);
    }
  }

  private void set(ColumnVector vector, int index, RowData row, int at) {
    if (row.isNullAt(at)) {
      vector.noNulls = false;
      vector.isNull[index] = true;
    } else {
      setter.set(vector, index, row, at);
    }
  }

  private static OrcColumn whole(TypeDescription stored, LongGetter value) {
    return new OrcColumn(
        stored,
        (vector, index, row, at) -> ((LongColumnVector) vector).vector[index] = value.get(row, at));
  }

  private static OrcColumn floating(TypeDescription stored, DoubleGetter value) {
    return new OrcColumn(
        stored,
        (vector, index, row, at) ->
            ((DoubleColumnVector) vector).vector[index] = value.get(row, at));
  }

  private static OrcColumn bytes(TypeDescription stored, Getter<byte[]> value) {
    return new OrcColumn(
        stored,
        (vector, index, row, at) -> ((BytesColumnVector) vector).setVal(index, value.get(row, at)));
  }

  private static OrcColumn decimal(DecimalType type) {
    int precision = type.getPrecision();
    int scale = type.getScale();
    return new OrcColumn(
        TypeDescription.createDecimal().withScale(scale).withPrecision(precision),
        (vector, index, row, at) ->
            ((DecimalColumnVector) vector)
                .set(
                    index,
                    HiveDecimal.create(row.getDecimal(at, precision, scale).toBigDecimal())));
  }

  private static OrcColumn timestamp(int precision) {
    return new OrcColumn(
        TypeDescription.createTimestamp(),
        (vector, index, row, at) ->
            setTime(
                (TimestampColumnVector) vector,
                index,
                row.getTimestamp(at, precision).toInstant()));
  }

  /**
   * ORC rounds seconds towards zero, so those of the last second of 1969 lose their sign. There the
   * fraction carries it, as in the files that Arrow writes.
   */
  private static void setTime(TimestampColumnVector vector, int index, Instant time) {
    boolean losesSign = time.getEpochSecond() == -1 && time.getNano() >= NANOS_PER_MILLI;
    vector.setIsUTC(true);
    vector.time[index] = time.toEpochMilli();
    vector.nanos[index] = time.getNano() - (losesSign ? NANOS_PER_SECOND : 0);
  }

  private static OrcColumn struct(RowType type) {
    OrcColumn[] fields = fieldsOf(type);
    TypeDescription stored = TypeDescription.createStruct();
    for (int i = 0; i < fields.length; i++) {
      stored.addField(type.getFields().get(i).getName(), fields[i].stored);
    }
    return new OrcColumn(
        stored,
        (vector, index, row, at) ->
            setAll(
                fields,
                ((StructColumnVector) vector).fields,
                index,
                row.getRow(at, fields.length)));
  }

  private static OrcColumn list(OrcColumn element) {
    return new OrcColumn(
        TypeDescription.createList(element.stored),
        (vector, index, row, at) -> {
          ListColumnVector list = (ListColumnVector) vector;
          ArrayData elements = row.getArray(at);
          element.setEach(list.child, reserve(list, index, elements.size()), elements);
        });
  }

  private static OrcColumn map(OrcColumn key, OrcColumn value) {
    return new OrcColumn(
        TypeDescription.createMap(key.stored, value.stored),
        (vector, index, row, at) -> {
          MapColumnVector map = (MapColumnVector) vector;
          MapData entries = row.getMap(at);
          int first = reserve(map, index, entries.size());
          key.setEach(map.keys, first, entries.keyArray());
          value.setEach(map.values, first, entries.valueArray());
        });
  }

  /** Returns the place of the first of a list's or map's entries. */
  private static int reserve(MultiValuedColumnVector vector, int index, int entries) {
    int first = vector.childCount;
    vector.offsets[index] = first;
    vector.lengths[index] = entries;
    vector.childCount += entries;
    return first;
  }

  private void setEach(ColumnVector vector, int first, ArrayData values) {
    if (first + values.size() > vector.isNull.length) {
      vector.ensureSize(Math.max(first + values.size(), 2 * vector.isNull.length), true);
    }
    RowData row = new ArrayAsRow(values);
    for (int i = 0; i < values.size(); i++) {
      set(vector, first + i, row, i);
    }
  }
}
