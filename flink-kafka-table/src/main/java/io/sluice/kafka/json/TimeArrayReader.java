package io.sluice.kafka.json;

import io.sluice.core.row.Target;
import io.sluice.core.text.EpochUnit;
import io.sluice.core.text.TextParser;
import io.sluice.core.text.TextPrinter;
import io.sluice.core.text.TimeRules;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Arrays;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.jspecify.annotations.Nullable;

/** Reads a date or time that is an array of its parts, as Jackson writes java.time's by default. */
final class TimeArrayReader {
  private static final int DATE_PARTS = 3;
  private static final int CLOCK_PARTS = 4;
  private static final int MAX_DIGITS = 9;
  private static final int LAST_YEAR = 9999;

  private final Target target;
  private final TextParser parser;
  private final TimeRules rules;

  /** Where the hour stands among the parts. */
  private final int clock;

  private final boolean holdsNanos;
  private final int[] parts;
  private final byte[] printed = new byte[TextPrinter.ROOM];

  TimeArrayReader(Target target, TextParser parser, TimeRules rules) {
    this.target = target;
    this.parser = parser;
    this.rules = rules;
    LogicalType type = target.type();
    clock = type.is(LogicalTypeFamily.TIME) ? 0 : DATE_PARTS;
    holdsNanos = type.is(LogicalTypeFamily.TIMESTAMP) && LogicalTypeChecks.getPrecision(type) > 6;
    parts = new int[clock + CLOCK_PARTS];
  }

  /** Converts text that is known to be a JSON array. */
  void read(byte[] text, int start, int end) {
    int count = split(text, start + 1, end - 1);
    boolean complete = (count >= clock + 2 || count == DATE_PARTS) && parts[0] <= LAST_YEAR;
    String problem = complete ? convert() : notATime();
    if (problem != null) {
      target.reject(text, start, end, problem);
    }
  }

  /** How many parts there are, or 0 unless all are whole numbers for which there is room. */
  private int split(byte[] text, int from, int to) {
    Arrays.fill(parts, 0);
    int part = 0;
    int digits = 0;
    for (int at = from; at < to; at++) {
      byte character = text[at];
      if (character >= '0' && character <= '9' && digits++ < MAX_DIGITS) {
        parts[part] = parts[part] * 10 + character - '0';
      } else if (character == ',' && ++part < parts.length) {
        digits = 0;
      } else if (character > ' ') {
        return 0;
      }
    }
    return part + 1;
  }

  private @Nullable String convert() {
    int nano = parts[clock + CLOCK_PARTS - 1];
    // Joda's times, and Jackson's with WRITE_DATE_TIMESTAMPS_AS_NANOSECONDS off, end in millis.
    if (nano > 0 && nano < 1000) {
      if (rules.epochUnit() == EpochUnit.MILLIS) {
        nano *= 1_000_000;
      } else if (rules.epochUnit() == null && !holdsNanos) {
        return "its last part may be milliseconds or nanoseconds; set '%s' to millis or nanos"
            .formatted(rules.epochOption());
      }
    }
    try {
      LocalTime time = LocalTime.of(parts[clock], parts[clock + 1], parts[clock + 2], nano);
      return parser.tryParse(printed, 0, print(time));
    } catch (DateTimeException e) {
      return notATime();
    }
  }

  private int print(LocalTime time) {
    if (clock == 0) {
      return TextPrinter.time(printed, 0, (int) (time.toNanoOfDay() / 1_000_000));
    }
    LocalDate date = LocalDate.of(parts[0], parts[1], parts[2]);
    return TextPrinter.timestamp(
        printed, 0, TimestampData.fromLocalDateTime(date.atTime(time)), ' ', false);
  }

  private String notATime() {
    return clock == 0
        ? "it is not a time of day such as [10,0,30]"
        : "it is not a real date or time such as [2024,3,15] or [2024,3,15,10,0]";
  }
}
