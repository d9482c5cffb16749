package io.sluice.csv.write;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.sluice.core.text.TextPrinter;
import io.sluice.core.text.Utf8;
import io.sluice.csv.layout.NumberSpelling;
import io.sluice.csv.options.CsvFormat;
import io.sluice.csv.options.DecimalMark;
import io.sluice.csv.options.Spelling;
import io.sluice.csv.options.TimePattern;
import io.sluice.csv.text.Token;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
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
  private static final Token TRUE = new Token("true");
  private static final Token FALSE = new Token("false");

  private final LogicalType type;
  private final LogicalTypeRoot root;
  private final int precision;
  private final int scale;
  private final Spelling spelling;
  private final boolean markIsOpen;
  private final @Nullable DateTimeFormatter pattern;
  private final @Nullable NestedPrinter nested;
  private final TextPrinter printer = new TextPrinter();
  private final Utf8 utf8 = new Utf8();
  private final NumberSpelling number = new NumberSpelling();

  /**
   * @param markIsOpen whether a reader must learn the decimal mark from the values
   */
  public ValuePrinter(LogicalType type, Spelling spelling, boolean markIsOpen) {
    this.type = type;
    this.spelling = spelling;
    this.markIsOpen = markIsOpen;
    root = type.getTypeRoot();
    boolean decimal = root == LogicalTypeRoot.DECIMAL;
    precision =
        decimal || type.is(LogicalTypeFamily.TIMESTAMP) ? LogicalTypeChecks.getPrecision(type) : 0;
    scale = decimal ? LogicalTypeChecks.getScale(type) : 0;
    TimePattern given = spelling.patternOf(type);
    pattern = given == null ? null : given.printer();
    nested = CsvFormat.isNested(type) ? new NestedPrinter(type, spelling, markIsOpen) : null;
  }

  /** Whether the text is a number, boolean, date or time in its plain spelling. */
  boolean isPlain() {
    return pattern == null
        && nested == null
        && !type.isAnyOf(LogicalTypeFamily.CHARACTER_STRING, LogicalTypeFamily.BINARY_STRING);
  }

  /** Appends a field that is not NULL. */
  public void print(RowData row, int field, Output out) {
    int start = out.size();
    switch (root) {
      case CHAR, VARCHAR -> {
        utf8.show(row, field);
        out.add(utf8.bytes(), utf8.from(), utf8.length());
      }
      case BOOLEAN -> out.add(row.getBoolean(field) ? TRUE : FALSE);
      case TINYINT -> out.endAt(printer(out).integer(row.getByte(field)));
      case SMALLINT -> out.endAt(printer(out).integer(row.getShort(field)));
      case INTEGER, INTERVAL_YEAR_MONTH -> out.endAt(printer(out).integer(row.getInt(field)));
      case BIGINT, INTERVAL_DAY_TIME -> out.endAt(printer(out).integer(row.getLong(field)));
      case FLOAT -> {
        out.add(NumberOutput.toString(row.getFloat(field), true));
        settleMark(out, start);
      }
      case DOUBLE -> {
        printDouble(row.getDouble(field), out);
        settleMark(out, start);
      }
      case DECIMAL -> {
        printDecimal(row.getDecimal(field, precision, scale), out);
        settleMark(out, start);
      }
      case DATE -> printDate(row.getInt(field), out);
      case TIME_WITHOUT_TIME_ZONE -> out.endAt(printer(out).time(row.getInt(field)));
      case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
          printTimestamp(row.getTimestamp(field, precision), out);
      case BINARY, VARBINARY -> printBytes(row.getBinary(field), out);
      default -> requireNonNull(nested).print(row, field, out);
    }
  }

  private void printDouble(double value, Output out) {
    int end = printer(out).shortDouble(value);
    if (end < 0) {
      out.add(NumberOutput.toString(value, true));
    } else {
      out.endAt(end);
    }
  }

  private void printDecimal(DecimalData value, Output out) {
    if (spelling.scientificDecimals()) {
      out.add(value.toBigDecimal().stripTrailingZeros().toString());
    } else {
      out.endAt(printer(out).decimal(value));
    }
  }

  private void settleMark(Output out, int start) {
    if (spelling.decimalMark() == DecimalMark.COMMA) {
      for (int at = start; at < out.size(); at++) {
        out.bytes()[at] = out.bytes()[at] == '.' ? (byte) ',' : out.bytes()[at];
      }
    } else if (markIsOpen
        && NumberSpelling.hasMark(out.bytes(), start, out.size())
        && number.shownMark(out.bytes(), start, out.size()) == null) {
      // Unlike 1.234, 1.2340 cannot be taken for a thousand and more.
      out.add((byte) '0');
    }
  }

  private void printDate(int epochDay, Output out) {
    if (pattern == null) {
      out.endAt(printer(out).date(epochDay));
    } else {
      out.add(pattern.format(LocalDate.ofEpochDay(epochDay).atStartOfDay()));
    }
  }

  private void printTimestamp(TimestampData value, Output out) {
    boolean instant = root == LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE;
    ZoneId zone = spelling.time().zone();
    if (pattern == null) {
      out.endAt(printer(out).timestamp(value, ' ', instant));
    } else {
      LocalDateTime local = value.toLocalDateTime();
      // By its offset, since a zone would move a time that the clocks skip.
      out.add(
          pattern.format(
              instant
                  ? value.toInstant().atZone(zone)
                  : local.atZone(zone.getRules().getOffset(local))));
    }
  }

  private static void printBytes(byte[] value, Output out) {
    // An empty cell would be NULL, and a space is Base64 for nothing.
    out.add(value.length == 0 ? " " : Base64.getEncoder().encodeToString(value));
  }

  private TextPrinter printer(Output out) {
    return printer.into(out.room(TextPrinter.ROOM), out.size());
  }
}
