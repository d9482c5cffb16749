package io.sluice.core.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.core.text.Utf8;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.Consumer;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.data.writer.BinaryRowWriter;
import org.apache.flink.table.data.writer.BinaryWriter;
import org.apache.flink.table.runtime.typeutils.InternalSerializers;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/**
 * Where one field of a record goes. A format plans a reader for each target once, and calls a
 * setter at most once a row; a target that is not set is NULL. Setters that return false have set
 * nothing, since the value does not fit: the caller then calls {@link #reject}.
 */
@Internal
public sealed class Target permits RowTarget, ArrayTarget, MapTarget {
  private static final int SHOWN_CHARACTERS = 60;
  private static final long FIRST_MILLI = -62_167_219_200_000L;
  private static final long LAST_MILLI = 253_402_300_799_999L;

  final Label label;
  final RowBuilder row;
  final int field;
  private final boolean wide;
  private final boolean decimal;
  private final int precision;
  private final int scale;
  private final long highest;
  private final long lowest;
  private final long slotMask;
  private final int nanosPerUnit;
  private boolean feedsFilter;

  Target(Label label, RowBuilder row, int field) {
    this.label = label;
    this.row = row;
    this.field = field;
    LogicalType type = label.type();
    decimal = type.is(LogicalTypeRoot.DECIMAL);
    wide = Storage.of(type) != Storage.SLOT_ONLY;
    boolean timed = type.is(LogicalTypeFamily.TIMESTAMP);
    precision = decimal || timed ? LogicalTypeChecks.getPrecision(type) : 0;
    scale = decimal ? LogicalTypeChecks.getScale(type) : 0;
    nanosPerUnit = timed ? (int) Decimals.powerOfTen(9 - precision) : 1;
    int bits =
        switch (type.getTypeRoot()) {
          case TINYINT -> Byte.SIZE;
          case SMALLINT -> Short.SIZE;
          case INTEGER, INTERVAL_YEAR_MONTH -> Integer.SIZE;
          default -> Long.SIZE;
        };
    slotMask = -1L >>> (Long.SIZE - bits);
    highest = decimal && !wide ? Decimals.powerOfTen(precision) - 1 : slotMask >>> 1;
    lowest = decimal ? -highest : ~highest;
  }

  static Target of(Label label, RowBuilder row, int field) {
    return switch (label.type().getTypeRoot()) {
      case ROW -> RowTarget.nested(label, row, field);
      case ARRAY -> new ArrayTarget(label, row, field);
      case MAP, MULTISET -> new MapTarget(label, row, field);
      default -> new Target(label, row, field);
    };
  }

  /** A target of its own, for trying values out: {@link #clear} it before each. */
  public static Target detached(String name, LogicalType type) {
    return of(new Label(name, name, type, false, new Faults()), new RowBuilder(List.of(type)), 0);
  }

  /** The field's name in the record. */
  public final String name() {
    return label.name();
  }

  /** The column as the user declared it, such as {@code buyer.address.city}. */
  public final String path() {
    return label.path();
  }

  public final LogicalType type() {
    return label.type();
  }

  public final Faults faults() {
    return label.faults();
  }

  /** Whether the pushed filter needs this field: see {@link RowTarget#isFilteredOut}. */
  public final boolean feedsFilter() {
    return feedsFilter;
  }

  final void markFeedsFilter() {
    feedsFilter = true;
  }

  public boolean isNull() {
    return row.isNull(field);
  }

  /** Makes the field NULL again, so that it can be set anew. */
  public void clear() {
    row.clear(field);
  }

  public final void setBoolean(boolean value) {
    row.setSlot(field, value ? 1 : 0);
  }

  public final void setFloat(float value) {
    row.setSlot(field, Float.floatToIntBits(value) & 0xFFFFFFFFL);
  }

  public final void setDouble(double value) {
    row.setSlot(field, Double.doubleToLongBits(value));
  }

  /** Sets an integer or interval column. */
  public final boolean setInteger(long value) {
    if (value < lowest || value > highest) {
      return false;
    }
    row.setSlot(field, value & slotMask);
    return true;
  }

  /** Sets an integer column, exactly, or a DECIMAL one, with surplus places rounded half up. */
  public final boolean setNumber(long unscaled, int valueScale) {
    int exponent = scale - valueScale;
    if (exponent == 0 && !wide) {
      return setInteger(unscaled);
    }
    if (!decimal || Math.abs(exponent) > Decimals.LONG_DIGITS || wide) {
      return setNumber(BigDecimal.valueOf(unscaled, valueScale));
    }
    return setInteger(Decimals.rescale(unscaled, exponent));
  }

  /** As {@link #setNumber(long, int)}, for any count of digits. */
  public final boolean setNumber(BigDecimal value) {
    // Settled first, since rescaling by an exponent such as 1e999999999 would take minutes.
    long wholeDigits = (long) value.precision() - value.scale();
    if (value.signum() != 0 && wholeDigits > DecimalType.MAX_PRECISION) {
      return false;
    }
    boolean vanishes = value.signum() == 0 || wholeDigits < -DecimalType.MAX_PRECISION;
    BigDecimal rounded = (vanishes ? BigDecimal.ZERO : value).setScale(scale, RoundingMode.HALF_UP);
    if (decimal ? rounded.precision() > precision : rounded.compareTo(value) != 0) {
      return false;
    }
    BigInteger unscaled = rounded.unscaledValue();
    if (!wide) {
      return unscaled.bitLength() < Long.SIZE && setInteger(unscaled.longValue());
    }
    byte[] bytes = unscaled.toByteArray();
    int at = row.reserve(field, 16, bytes.length);
    Words.put(row.bytes(), at, 0);
    System.arraycopy(bytes, 0, row.bytes(), at, bytes.length);
    return true;
  }

  public final void setDate(int epochDay) {
    row.setSlot(field, epochDay & 0xFFFFFFFFL);
  }

  /**
   * Sets a TIME column, with its milliseconds whatever its precision: FlinkTypeFactory of Flink 2.2
   * turns every TIME(p) of SQL into TIME(0), so the declared precision is not known.
   */
  public final void setTime(int milliOfDay) {
    row.setSlot(field, milliOfDay);
  }

  /** Sets a timestamp column, cutting surplus fractions. Years 0000 to 9999 fit. */
  public final boolean setTimestamp(long epochMilli, int nanoOfMilli) {
    if (!fitsCalendar(epochMilli)) {
      return false;
    }
    if (wide) {
      int at = row.reserve(field, Long.BYTES, nanoOfMilli - nanoOfMilli % nanosPerUnit);
      Words.put(row.bytes(), at, epochMilli);
    } else {
      row.setSlot(field, cutMillis(epochMilli));
    }
    return true;
  }

  /** Whether a time lies in the years 0000 to 9999, which are Flink's. */
  public static boolean fitsCalendar(long epochMilli) {
    return epochMilli >= FIRST_MILLI && epochMilli <= LAST_MILLI;
  }

  /** Sets a binary column, or a string one from bytes that are known to be UTF-8. */
  public final void setBytes(byte[] bytes, int from, int to) {
    row.setBytes(field, bytes, from, to - from);
  }

  /** Sets a string column, and rejects bytes that are not UTF-8. */
  public final void setText(byte[] bytes, int from, int to) {
    setText(bytes, from, to, "");
  }

  /** As {@link #setText(byte[], int, int)}, with advice that is put after the reason. */
  public final void setText(byte[] bytes, int from, int to, String advice) {
    if (!row.setBytes(field, bytes, from, to - from) && !Utf8.isValid(bytes, from, to)) {
      reject(bytes, from, to, "it is not valid UTF-8" + advice);
    }
  }

  /** Plans how to set this field from Flink's internal form of its type, as other formats give. */
  public final Consumer<Object> internalSetter() {
    BinaryRowData holder = new BinaryRowData(1);
    BinaryRowWriter writer = new BinaryRowWriter(holder);
    TypeSerializer<?> serializer = InternalSerializers.create(type());
    return value -> {
      writer.reset();
      writer.writeLong(0, 0);
      BinaryWriter.write(writer, 0, value, type(), serializer);
      row.copyField(field, holder.getSegments()[0].getArray());
    };
  }

  /**
   * Notes a bad value, and leaves the field NULL.
   *
   * @param reason what is wrong and what would help, as a clause without a full stop
   */
  public final void reject(String value, String reason) {
    clear();
    boolean dropsRow = label.key() || !type().isNullable();
    faults().add(new BadValue(path(), type(), shorten(value), reason, dropsRow));
  }

  /** As {@link #reject(String, String)}, for a value that is UTF-8 text. */
  public final void reject(byte[] bytes, int from, int to, String reason) {
    reject(new String(bytes, from, Math.min(to - from, 4 * SHOWN_CHARACTERS + 4), UTF_8), reason);
  }

  final void rejectAsTooLarge() {
    reject(
        "...",
        "an array or map may take at most %d MiB in a row; declare it as STRING"
            .formatted(ArrayBuilder.MAX_BYTES >> 20));
  }

  /** Notes a fault if the field is NULL. */
  final void requireValue() {
    if (isNull()) {
      faults().add(new BadValue(path(), type(), null, "the value is null or missing", true));
    }
  }

  /** Text cut to a length that suits a message, on one line. */
  public static String shorten(String text) {
    String shown =
        text.length() <= SHOWN_CHARACTERS ? text : text.substring(0, SHOWN_CHARACTERS) + "...";
    return shown.replace("\n", "\\n").replace("\r", "\\r");
  }

  private long cutMillis(long millis) {
    return precision >= 3 ? millis : millis - Math.floorMod(millis, nanosPerUnit / 1_000_000);
  }
}
