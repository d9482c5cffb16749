package io.sluice.kafka.json;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.fasterxml.jackson.core.io.SerializedString;
import io.sluice.core.row.ArrayAsRow;
import io.sluice.core.text.TextPrinter;
import io.sluice.core.text.Utf8;
import io.sluice.kafka.format.RecordEncoder;
import java.io.IOException;
import java.util.stream.IntStream;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.jspecify.annotations.Nullable;

/** Writes rows as JSON objects. */
final class JsonEncoder implements RecordEncoder {
  private final JsonFormat.Writing options;
  private final JsonOutput json = new JsonOutput();
  private final Utf8 utf8 = new Utf8();
  private final ObjectWriter root;

  /** Writes the value at one position of a row, which is not NULL. */
  private interface ValueWriter {
    void write(RowData row, int at) throws IOException;
  }

  JsonEncoder(RowType type, int[] positions, JsonFormat.Writing options) {
    this.options = options;
    root = new ObjectWriter(type, positions, "");
  }

  @Override
  public byte[] encode(RowData row, String topic) throws IOException {
    root.write(row);
    return json.takeRecord();
  }

  /**
   * @param column such as {@code buyer.born}; the elements of an array or a map have its name
   */
  private ValueWriter plan(LogicalType type, String column) {
    return switch (type.getTypeRoot()) {
      case BOOLEAN -> (row, at) -> json.writeBoolean(row.getBoolean(at));
      case TINYINT -> (row, at) -> writeInteger(row.getByte(at));
      case SMALLINT -> (row, at) -> writeInteger(row.getShort(at));
      case INTEGER, INTERVAL_YEAR_MONTH -> (row, at) -> writeInteger(row.getInt(at));
      case BIGINT, INTERVAL_DAY_TIME -> (row, at) -> writeInteger(row.getLong(at));
      case FLOAT -> (row, at) -> json.writeNumber(row.getFloat(at));
      case DOUBLE -> (row, at) -> writeDouble(row.getDouble(at));
      case DECIMAL -> decimal((DecimalType) type);
      case CHAR, VARCHAR ->
          (row, at) -> {
            utf8.show(row, at);
            json.writeText(utf8.bytes(), utf8.from(), utf8.length());
          };
      case BINARY, VARBINARY -> (row, at) -> json.writeBinary(row.getBinary(at));
      case DATE ->
          (row, at) ->
              json.endString(TextPrinter.date(json.beginString(), json.end(), row.getInt(at)));
      case TIME_WITHOUT_TIME_ZONE -> time(options.timesOf(column));
      case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
          timestamp(type, options.timesOf(column));
      case ROW -> nestedRow((RowType) type, column);
      case ARRAY -> array(plan(type.getChildren().get(0), column));
      case MAP -> map(plan(type.getChildren().get(1), column));
      case MULTISET -> map(plan(new IntType(), column));
      default -> (row, at) -> json.writeNull();
    };
  }

  private ValueWriter decimal(DecimalType type) {
    int precision = type.getPrecision();
    int scale = type.getScale();
    return (row, at) ->
        json.endValue(
            TextPrinter.decimal(
                json.beginValue(), json.end(), row.getDecimal(at, precision, scale)));
  }

  private ValueWriter time(TimeSpelling spelling) {
    return (row, at) ->
        json.endString(spelling.time(json.beginString(), json.end(), row.getInt(at)));
  }

  private ValueWriter timestamp(LogicalType type, TimeSpelling spelling) {
    int precision = LogicalTypeChecks.getPrecision(type);
    boolean instant = type.is(LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE);
    return (row, at) ->
        json.endString(
            spelling.timestamp(
                json.beginString(), json.end(), row.getTimestamp(at, precision), instant));
  }

  private ValueWriter nestedRow(RowType type, String column) {
    int arity = type.getFieldCount();
    ObjectWriter object = new ObjectWriter(type, IntStream.range(0, arity).toArray(), column + ".");
    return (row, at) -> object.write(row.getRow(at, arity));
  }

  private ValueWriter array(ValueWriter element) {
    return (row, at) -> {
      RowData elements = new ArrayAsRow(row.getArray(at));
      json.writeStartArray();
      for (int i = 0; i < elements.getArity(); i++) {
        writeNullable(element, elements, i);
      }
      json.writeEndArray();
    };
  }

  private ValueWriter map(ValueWriter value) {
    return (row, at) -> {
      MapData map = row.getMap(at);
      ArrayData keys = map.keyArray();
      RowData values = new ArrayAsRow(map.valueArray());
      json.writeStartObject();
      for (int i = 0; i < keys.size(); i++) {
        String key = keys.isNullAt(i) ? nullKey() : keys.getString(i).toString();
        if (key != null) {
          json.writeFieldName(key);
          writeNullable(value, values, i);
        }
      }
      json.writeEndObject();
    };
  }

  private @Nullable String nullKey() throws IOException {
    return switch (options.nullKeyMode()) {
      case LITERAL -> options.nullKeyLiteral();
      case DROP -> null;
      case FAIL ->
          throw new IOException(
              "A map has a NULL key, which JSON cannot hold. Set '%smap-null-key.mode' to DROP or LITERAL."
                  .formatted(options.prefix()));
    };
  }

  private void writeNullable(ValueWriter writer, RowData row, int at) throws IOException {
    if (row.isNullAt(at)) {
      json.writeNull();
    } else {
      writer.write(row, at);
    }
  }

  private void writeInteger(long value) throws IOException {
    json.endValue(TextPrinter.integer(json.beginValue(), json.end(), value));
  }

  private void writeDouble(double value) throws IOException {
    if (Double.isFinite(value)) {
      byte[] bytes = json.beginValue();
      int end = TextPrinter.shortDouble(bytes, json.end(), value);
      json.endValue(
          end >= 0
              ? end
              : TextPrinter.ascii(bytes, json.end(), NumberOutput.toString(value, true)));
    } else {
      json.writeNumber(value);
    }
  }

  private final class ObjectWriter {
    private final int[] positions;
    private final SerializedString[] names;
    private final ValueWriter[] values;

    ObjectWriter(RowType type, int[] positions, String parent) {
      this.positions = positions.clone();
      names =
          type.getFieldNames().stream().map(SerializedString::new).toArray(SerializedString[]::new);
      values =
          type.getFields().stream()
              .map(field -> plan(field.getType(), parent + field.getName()))
              .toArray(ValueWriter[]::new);
    }

    void write(RowData row) throws IOException {
      json.writeStartObject();
      for (int i = 0; i < positions.length; i++) {
        if (!(options.ignoreNullFields() && row.isNullAt(positions[i]))) {
          json.writeName(names[i]);
          writeNullable(values[i], row, positions[i]);
        }
      }
      json.writeEndObject();
    }
  }
}
