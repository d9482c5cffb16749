package io.sluice.kafka.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.core.row.Target;
import io.sluice.core.scan.BrokenRecordException;
import io.sluice.core.text.TextParser;
import io.sluice.core.text.TimeRules;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.UUID;
import java.util.function.DoubleConsumer;
import org.apache.avro.Schema;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.jspecify.annotations.Nullable;

/**
 * Plans how one simple Avro type goes into one column. Types that belong together are converted
 * directly; other pairs go through the value's text, by the rules that JSON and CSV follow.
 */
final class ScalarReaders {
  static final int MAX_DECIMAL_BYTES = 400;

  private static final int MAX_PLAIN_SCALE = 1000;
  private static final String IF_NOT_TEXT = "; declare the column as BYTES";

  private final Schema schema;
  private final Target target;
  private final LogicalType column;
  private final Meaning meaning;
  private final TextParser parser;

  private ScalarReaders(Schema schema, Target target, TimeRules rules) {
    this.schema = schema;
    this.target = target;
    column = target.type();
    meaning = Meaning.of(schema, column, rules.epochUnit());
    parser = new TextParser(target, rules);
  }

  /** The reader, or null if no value of this type can go into the column. */
  static @Nullable ValueReader plan(Schema schema, Target target, TimeRules rules) {
    return TextParser.supports(target.type())
        ? new ScalarReaders(schema, target, rules).plan()
        : null;
  }

  private @Nullable ValueReader plan() {
    return switch (schema.getType()) {
      case STRING -> string();
      case BYTES -> binary(-1);
      case FIXED -> binary(schema.getFixedSize());
      case ENUM -> symbol();
      default -> isBinary() ? null : primitive();
    };
  }

  private @Nullable ValueReader primitive() {
    Target target = this.target;
    return switch (schema.getType()) {
      case BOOLEAN ->
          column.is(LogicalTypeRoot.BOOLEAN)
              ? in -> target.setBoolean(in.readBoolean())
              : in -> parse(Boolean.toString(in.readBoolean()));
      case FLOAT ->
          switch (column.getTypeRoot()) {
            case FLOAT -> in -> target.setFloat(in.readFloat());
            case DOUBLE -> in -> target.setDouble(in.readFloat());
            default -> in -> parse(Float.toString(in.readFloat()));
          };
      case DOUBLE ->
          switch (column.getTypeRoot()) {
            case DOUBLE -> in -> target.setDouble(in.readDouble());
            case FLOAT -> in -> narrow(in.readDouble());
            default -> in -> parse(Double.toString(in.readDouble()));
          };
      case INT, LONG -> whole(schema.getType() == Schema.Type.INT);
      default -> null;
    };
  }

  private ValueReader string() {
    if (isText()) {
      return new Text(target);
    }
    return range(-1, isBinary() ? target::setBytes : parser::parse);
  }

  private @Nullable ValueReader binary(int size) {
    if (isBinary()) {
      return range(size, target::setBytes);
    }
    return switch (meaning.kind()) {
      case DECIMAL -> decimal(size);
      case UUID ->
          range(
              size,
              (bytes, from, to) -> {
                ByteBuffer halves = ByteBuffer.wrap(bytes, from, size);
                parse(new UUID(halves.getLong(), halves.getLong()).toString());
              });
      default ->
          isText()
              ? range(size, (bytes, from, to) -> target.setText(bytes, from, to, IF_NOT_TEXT))
              : null;
    };
  }

  private ValueReader symbol() {
    byte[][] symbols =
        schema.getEnumSymbols().stream().map(s -> s.getBytes(UTF_8)).toArray(byte[][]::new);
    Range store = isText() || isBinary() ? target::setBytes : parser::parse;
    return in -> {
      byte[] symbol = symbols[in.readIndex(symbols.length, "enum")];
      store.accept(symbol, 0, symbol.length);
    };
  }

  private ValueReader decimal(int size) {
    Target target = this.target;
    int scale = meaning.digits();
    boolean exact = column.is(LogicalTypeFamily.EXACT_NUMERIC);
    return in -> {
      int length = size < 0 ? in.readLength() : size;
      int from = in.take(length);
      byte[] bytes = in.bytes();
      if (exact && length > 0 && length <= Long.BYTES) {
        long unscaled = bytes[from];
        for (int i = 1; i < length; i++) {
          unscaled = unscaled << 8 | (bytes[from + i] & 0xFF);
        }
        if (target.setNumber(unscaled, scale)) {
          return;
        }
      }
      storeDecimal(bytes, from, length, exact);
    };
  }

  private void storeDecimal(byte[] bytes, int from, int length, boolean exact) {
    if (length == 0 || length > MAX_DECIMAL_BYTES) {
      target.reject(length + " bytes", "a decimal has 1 to " + MAX_DECIMAL_BYTES + " bytes");
      return;
    }
    BigDecimal value = new BigDecimal(new BigInteger(bytes, from, length), meaning.digits());
    if (!(exact && target.setNumber(value))) {
      parse(value.scale() > MAX_PLAIN_SCALE ? value.toString() : value.toPlainString());
    }
  }

  private ValueReader whole(boolean isInt) {
    Target target = this.target;
    if (column.isAnyOf(LogicalTypeFamily.INTEGER_NUMERIC, LogicalTypeFamily.INTERVAL)) {
      return new Whole(target, isInt);
    }
    return switch (column.getTypeRoot()) {
      case DECIMAL ->
          in -> {
            long value = in.readWhole(isInt);
            if (!target.setNumber(value, 0)) {
              rejectNumber(target, value);
            }
          };
      case FLOAT -> floating(isInt, true, value -> target.setFloat((float) value));
      case DOUBLE -> floating(isInt, false, target::setDouble);
      default ->
          switch (meaning.kind()) {
            case DATE -> TimeReaders.date(target, parser);
            case TIME -> TimeReaders.time(isInt, target, parser);
            case INSTANT, LOCAL_TIMESTAMP -> TimeReaders.timestamp(isInt, meaning, target, parser);
            default ->
                in -> {
                  byte[] digits = Long.toString(in.readWhole(isInt)).getBytes(UTF_8);
                  parser.parseNumber(digits, 0, digits.length);
                };
          };
    };
  }

  private ValueReader floating(boolean isInt, boolean single, DoubleConsumer store) {
    return in -> {
      long value = in.readWhole(isInt);
      if (Exact.fits(value, single)) {
        store.accept((double) value);
      } else {
        target.reject(Long.toString(value), "it would be rounded; declare BIGINT");
      }
    };
  }

  private void narrow(double value) {
    if (Exact.fitsFloat(value)) {
      target.setFloat((float) value);
    } else {
      target.reject(Double.toString(value), "it would be rounded; declare DOUBLE");
    }
  }

  private static ValueReader range(int size, Range store) {
    return in -> {
      int length = size < 0 ? in.readLength() : size;
      int from = in.take(length);
      store.accept(in.bytes(), from, from + length);
    };
  }

  private static void rejectNumber(Target target, long value) {
    target.reject(Long.toString(value), TextParser.doesNotFit(target));
  }

  private void parse(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    parser.parse(bytes, 0, bytes.length);
  }

  private boolean isText() {
    return column.is(LogicalTypeFamily.CHARACTER_STRING);
  }

  private boolean isBinary() {
    return column.is(LogicalTypeFamily.BINARY_STRING);
  }

  /** A string, into a string column. */
  record Text(Target target) implements ValueReader {
    @Override
    public void read(AvroInput in) throws BrokenRecordException {
      int length = in.readLength();
      int from = in.take(length);
      target.setText(in.bytes(), from, from + length, IF_NOT_TEXT);
    }
  }

  /** An int or a long, into an integer column. */
  record Whole(Target target, boolean isInt) implements ValueReader {
    @Override
    public void read(AvroInput in) throws BrokenRecordException {
      long value = in.readWhole(isInt);
      if (!target.setInteger(value)) {
        rejectNumber(target, value);
      }
    }
  }

  private interface Range {
    void accept(byte[] bytes, int from, int to);
  }
}
