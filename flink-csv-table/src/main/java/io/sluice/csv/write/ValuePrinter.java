package io.sluice.csv.write;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.sluice.core.text.TextPrinter;
import io.sluice.core.text.Utf8;
import io.sluice.csv.layout.NumberSpelling;
import io.sluice.csv.options.CsvFormat;
import io.sluice.csv.options.DecimalMark;
import io.sluice.csv.options.Spelling;
import io.sluice.csv.options.TimePattern;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.Base64;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.jspecify.annotations.Nullable;

/**
 * Appends the values of one column as text, not yet quoted. A row's fields and an array's elements
 * alike.
 */
@Internal
public final class ValuePrinter {

  private final LogicalTypeRoot root;
  private final int precision;
  private final int scale;
  private final Spelling spelling;
  private final boolean settlesMark;
  private final boolean instant;
  private final boolean plain;
  private final @Nullable DateTimeFormatter pattern;
  private final @Nullable NestedPrinter nested;
  private final Utf8 utf8 = new Utf8();
  private final NumberSpelling number = new NumberSpelling();

  /**
   * @param markIsOpen whether a reader must learn the decimal mark from the values
   */
  public ValuePrinter(LogicalType type, Spelling spelling, boolean markIsOpen) {
    this.spelling = spelling;
    root = type.getTypeRoot();
    settlesMark =
        type.is(LogicalTypeFamily.NUMERIC)
            && (markIsOpen || spelling.decimalMark() == DecimalMark.COMMA);
    instant = root == LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE;
    boolean decimal = root == LogicalTypeRoot.DECIMAL;
    precision =
        decimal || type.is(LogicalTypeFamily.TIMESTAMP) ? LogicalTypeChecks.getPrecision(type) : 0;
    scale = decimal ? LogicalTypeChecks.getScale(type) : 0;
    TimePattern given = spelling.patternOf(type);
    pattern = given == null ? null : given.printer();
    nested = CsvFormat.isNested(type) ? new NestedPrinter(type, spelling, markIsOpen) : null;
    plain =
        pattern == null
            && nested == null
            && !type.isAnyOf(LogicalTypeFamily.CHARACTER_STRING, LogicalTypeFamily.BINARY_STRING);
  }

  /** Whether the text is a number, boolean, date or time in its plain spelling. */
  boolean isPlain() {
    return plain;
  }

  /** Appends a field that is not NULL. */
  public void print(RowData row, int field, Output out) {
    if (plain) {
      int start = out.size();
      out.endAt(printPlain(row, field, out.room(TextPrinter.ROOM), start));
      if (settlesMark) {
        settleMark(out, start);
      }
    } else if (root == LogicalTypeRoot.VARCHAR || root == LogicalTypeRoot.CHAR) {
      utf8.show(row, field);
      out.add(utf8.bytes(), utf8.from(), utf8.length());
    } else if (nested != null) {
      nested.print(row, field, out);
    } else if (pattern != null) {
      out.add(pattern.format(zoned(row, field)));
    } else {
      printBytes(row.getBinary(field), out);
    }
  }

  private int printPlain(RowData row, int field, byte[] to, int at) {
    return switch (root) {
      case BOOLEAN -> TextPrinter.truth(to, at, row.getBoolean(field));
      case TINYINT -> TextPrinter.integer(to, at, row.getByte(field));
      case SMALLINT -> TextPrinter.integer(to, at, row.getShort(field));
      case INTEGER, INTERVAL_YEAR_MONTH -> TextPrinter.integer(to, at, row.getInt(field));
      case BIGINT, INTERVAL_DAY_TIME -> TextPrinter.integer(to, at, row.getLong(field));
      case FLOAT -> TextPrinter.ascii(to, at, NumberOutput.toString(row.getFloat(field), true));
      case DOUBLE -> printDouble(row.getDouble(field), to, at);
      case DECIMAL -> printDecimal(row.getDecimal(field, precision, scale), to, at);
      case DATE -> TextPrinter.date(to, at, row.getInt(field));
      case TIME_WITHOUT_TIME_ZONE -> TextPrinter.time(to, at, row.getInt(field));
      default -> TextPrinter.timestamp(to, at, row.getTimestamp(field, precision), ' ', instant);
    };
  }

  private static int printDouble(double value, byte[] to, int at) {
    int end = TextPrinter.shortDouble(to, at, value);
    return end >= 0 ? end : TextPrinter.ascii(to, at, NumberOutput.toString(value, true));
  }

  private int printDecimal(DecimalData value, byte[] to, int at) {
    return spelling.scientificDecimals()
        ? TextPrinter.ascii(to, at, value.toBigDecimal().stripTrailingZeros().toString())
        : TextPrinter.decimal(to, at, value);
  }

  private void settleMark(Output out, int start) {
    if (spelling.decimalMark() == DecimalMark.COMMA) {
      for (int at = start; at < out.size(); at++) {
        out.bytes()[at] = out.bytes()[at] == '.' ? (byte) ',' : out.bytes()[at];
      }
    } else if (NumberSpelling.hasMark(out.bytes(), start, out.size())
        && number.shownMark(out.bytes(), start, out.size()) == null) {
      // Unlike 1.234, 1.2340 cannot be taken for a thousand and more.
      out.add((byte) '0');
    }
  }

  private TemporalAccessor zoned(RowData row, int field) {
    if (root == LogicalTypeRoot.DATE) {
      return LocalDate.ofEpochDay(row.getInt(field)).atStartOfDay();
    }
    TimestampData value = row.getTimestamp(field, precision);
    ZoneId zone = spelling.time().zone();
    LocalDateTime local = value.toLocalDateTime();
    // By its offset, since a zone would move a time that the clocks skip.
    return instant
        ? value.toInstant().atZone(zone)
        : local.atZone(zone.getRules().getOffset(local));
  }

  private static void printBytes(byte[] value, Output out) {
    // An empty cell would be NULL, and a space is Base64 for nothing.
    out.add(value.length == 0 ? " " : Base64.getEncoder().encodeToString(value));
  }
}
