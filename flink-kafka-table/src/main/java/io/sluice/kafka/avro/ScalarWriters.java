package io.sluice.kafka.avro;

import io.sluice.core.row.Decimals;
import io.sluice.core.text.TimeRules;
import io.sluice.core.text.Utf8;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.jspecify.annotations.Nullable;

/** Plans how a column of a simple type is written as one Avro type, exactly or not at all. */
final class ScalarWriters {
  private static final Pattern UUID_TEXT =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
  private static final int LONG_DIGITS = 18;

  private final WrittenColumn column;
  private final Schema schema;
  private final Meaning meaning;
  private final TimeRules rules;

  private ScalarWriters(WrittenColumn column, Schema schema, TimeRules rules) {
    this.column = column;
    this.schema = schema;
    this.rules = rules;
    meaning = Meaning.of(schema, column.type(), rules.epochUnit());
  }

  /** The writer, or null if the types do not go together. */
  static @Nullable ValueWriter plan(WrittenColumn column, Schema schema, TimeRules rules) {
    return new ScalarWriters(column, schema, rules).plan();
  }

  private @Nullable ValueWriter plan() {
    return switch (column.type().getTypeRoot()) {
      case BOOLEAN ->
          is(Schema.Type.BOOLEAN) ? (row, at, out) -> out.writeBoolean(row.getBoolean(at)) : null;
      case TINYINT -> whole(RowData::getByte);
      case SMALLINT -> whole(RowData::getShort);
      case INTEGER ->
          is(Schema.Type.INT)
              ? (row, at, out) -> out.writeLong(row.getInt(at))
              : whole(RowData::getInt);
      case BIGINT ->
          is(Schema.Type.LONG)
              ? (row, at, out) -> out.writeLong(row.getLong(at))
              : whole(RowData::getLong);
      case FLOAT -> fromFloat();
      case DOUBLE -> fromDouble();
      case DECIMAL -> meaning.kind() == Meaning.Kind.DECIMAL ? fromDecimal() : null;
      case CHAR, VARCHAR -> fromText();
      case BINARY, VARBINARY -> fromBinary();
      case DATE ->
          meaning.kind() == Meaning.Kind.DATE
              ? (row, at, out) -> out.writeLong(row.getInt(at))
              : null;
      case TIME_WITHOUT_TIME_ZONE -> meaning.kind() == Meaning.Kind.TIME ? fromTime() : null;
      case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
          meaning.isTimestamp() ? fromTimestamp() : null;
      default -> null;
    };
  }

  private @Nullable ValueWriter whole(Whole getter) {
    if (meaning.kind() == Meaning.Kind.DECIMAL) {
      return (row, at, out) -> writeDecimal(BigDecimal.valueOf(getter.get(row, at)), out);
    }
    return switch (schema.getType()) {
      case INT, LONG -> (row, at, out) -> writeWhole(getter.get(row, at), out);
      case FLOAT -> (row, at, out) -> out.writeFloat((float) exact(getter.get(row, at), true));
      case DOUBLE -> (row, at, out) -> out.writeDouble((double) exact(getter.get(row, at), false));
      default -> null;
    };
  }

  private void writeWhole(long value, AvroOutput out) {
    if (value != (int) value && is(Schema.Type.INT)) {
      throw doesNotFit(value);
    }
    out.writeLong(value);
  }

  private long exact(long value, boolean single) {
    if (!Exact.fits(value, single)) {
      throw doesNotFit(value);
    }
    return value;
  }

  private @Nullable ValueWriter fromFloat() {
    return switch (schema.getType()) {
      case FLOAT -> (row, at, out) -> out.writeFloat(row.getFloat(at));
      case DOUBLE -> (row, at, out) -> out.writeDouble(row.getFloat(at));
      default -> null;
    };
  }

  private @Nullable ValueWriter fromDouble() {
    return switch (schema.getType()) {
      case DOUBLE -> (row, at, out) -> out.writeDouble(row.getDouble(at));
      case FLOAT ->
          (row, at, out) -> {
            if (!Exact.fitsFloat(row.getDouble(at))) {
              throw doesNotFit(row.getDouble(at));
            }
            out.writeFloat((float) row.getDouble(at));
          };
      default -> null;
    };
  }

  private ValueWriter fromDecimal() {
    int precision = LogicalTypeChecks.getPrecision(column.type());
    int scale = LogicalTypeChecks.getScale(column.type());
    if (precision > Math.min(LONG_DIGITS, avroPrecision()) || scale != meaning.digits()) {
      return (row, at, out) ->
          writeDecimal(row.getDecimal(at, precision, scale).toBigDecimal(), out);
    }
    int fixedSize = is(Schema.Type.FIXED) ? schema.getFixedSize() : -1;
    return (row, at, out) -> {
      DecimalData value = row.getDecimal(at, precision, scale);
      long unscaled = value.toUnscaledLong();
      int length = fixedSize;
      if (length < 0) {
        length = (Long.SIZE - Long.numberOfLeadingZeros(unscaled ^ unscaled >> 63)) / 8 + 1;
        out.writeLong(length);
      }
      out.writeBigEndian(unscaled, length);
    };
  }

  private void writeDecimal(BigDecimal value, AvroOutput out) {
    BigDecimal rounded = value.setScale(meaning.digits(), RoundingMode.HALF_UP);
    if (rounded.precision() > avroPrecision()) {
      throw doesNotFit(value.toPlainString());
    }
    byte[] bytes = rounded.unscaledValue().toByteArray();
    if (is(Schema.Type.FIXED)) {
      out.writeBigEndian(bytes[0] >> 7, schema.getFixedSize() - bytes.length);
      out.add(bytes);
    } else {
      out.writeBytes(bytes);
    }
  }

  private @Nullable ValueWriter fromText() {
    if (is(Schema.Type.ENUM)) {
      return fromSymbol();
    } else if (meaning.kind() == Meaning.Kind.UUID) {
      return (row, at, out) -> {
        String text = row.getString(at).toString();
        if (!UUID_TEXT.matcher(text).matches()) {
          throw column.refuse(text, "it is not a UUID");
        }
        UUID uuid = UUID.fromString(text);
        out.writeBigEndian(uuid.getMostSignificantBits(), Long.BYTES);
        out.writeBigEndian(uuid.getLeastSignificantBits(), Long.BYTES);
      };
    } else if (is(Schema.Type.STRING)
        || (is(Schema.Type.BYTES) && meaning.kind() == Meaning.Kind.PLAIN)) {
      return new Text();
    }
    return null;
  }

  private ValueWriter fromSymbol() {
    Map<StringData, Integer> ordinals = new HashMap<>();
    schema.getEnumSymbols().forEach(s -> ordinals.put(StringData.fromString(s), ordinals.size()));
    return (row, at, out) -> {
      Integer ordinal = ordinals.get(row.getString(at));
      if (ordinal == null) {
        throw column.refuse(row.getString(at), "it is none of " + schema.getEnumSymbols());
      }
      out.writeLong(ordinal);
    };
  }

  private @Nullable ValueWriter fromBinary() {
    return switch (schema.getType()) {
      case BYTES -> (row, at, out) -> out.writeBytes(row.getBinary(at));
      case FIXED ->
          (row, at, out) -> {
            byte[] value = row.getBinary(at);
            if (value.length != schema.getFixedSize()) {
              throw column.refuse(
                  value.length + " bytes", "the schema takes exactly " + schema.getFixedSize());
            }
            out.add(value);
          };
      default -> null;
    };
  }

  private ValueWriter fromTime() {
    long perMilli = Decimals.powerOfTen(meaning.digits() - 3);
    return (row, at, out) -> out.writeLong(row.getInt(at) * perMilli);
  }

  private ValueWriter fromTimestamp() {
    int precision = LogicalTypeChecks.getPrecision(column.type());
    int digits = meaning.digits();
    boolean toLocal =
        meaning.kind() == Meaning.Kind.LOCAL_TIMESTAMP
            && column.type().is(LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE);
    return (row, at, out) -> {
      TimestampData value = row.getTimestamp(at, precision);
      if (toLocal) {
        value =
            TimestampData.fromLocalDateTime(
                LocalDateTime.ofInstant(value.toInstant(), rules.zone()));
      }
      writeWhole(digits == 3 ? value.getMillisecond() : count(value, digits), out);
    };
  }

  private long count(TimestampData value, int digits) {
    if (digits == 0) {
      return Math.floorDiv(value.getMillisecond(), 1000);
    }
    try {
      return Math.addExact(
          Math.multiplyExact(value.getMillisecond(), Decimals.powerOfTen(digits - 3)),
          value.getNanoOfMillisecond() / Decimals.powerOfTen(9 - digits));
    } catch (ArithmeticException e) {
      throw doesNotFit(value);
    }
  }

  private int avroPrecision() {
    return ((LogicalTypes.Decimal) schema.getLogicalType()).getPrecision();
  }

  private boolean is(Schema.Type type) {
    return schema.getType() == type;
  }

  private RuntimeException doesNotFit(Object value) {
    return column.refuse(value, "it does not fit the Avro " + AvroSchemas.describe(schema));
  }

  /** A string, as a string or as bytes. */
  static final class Text implements ValueWriter {
    private final Utf8 text = new Utf8();

    @Override
    public void write(RowData row, int at, AvroOutput out) {
      text.show(row, at);
      out.writeBytes(text.bytes(), text.from(), text.length());
    }
  }

  private interface Whole {
    long get(RowData row, int at);
  }
}
