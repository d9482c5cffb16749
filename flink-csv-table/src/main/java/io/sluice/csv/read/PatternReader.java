package io.sluice.csv.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.core.text.TextParser;
import io.sluice.core.text.TextPrinter;
import io.sluice.csv.layout.Conventions;
import io.sluice.csv.options.TimePattern;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import org.apache.flink.table.data.TimestampData;
import org.jspecify.annotations.Nullable;

/** Reads dates and timestamps by the user's pattern. */
final class PatternReader implements CellReader.Respeller {
  private final TextParser parser;
  private final DateTimeFormatter formatter;
  private final String mismatch;
  private final String incomplete;
  private final byte[] printed = new byte[TextPrinter.ROOM];

  PatternReader(TextParser parser, TimePattern pattern) {
    this.parser = parser;
    formatter = pattern.parser();
    String named = "'%s' = '%s'".formatted(pattern.option(), pattern.pattern());
    mismatch = "it is not a real date in the spelling of " + named;
    incomplete =
        named + " does not settle it: use yyyy, MM and dd, and HH unless there is an AM or PM";
  }

  @Override
  public @Nullable String read(byte[] text, int from, int to, Conventions file) {
    TemporalAccessor parsed;
    try {
      parsed = formatter.parse(new String(text, from, to - from, UTF_8));
    } catch (DateTimeException e) {
      return mismatch;
    }
    LocalDate date = parsed.query(TemporalQueries.localDate());
    LocalTime time = parsed.query(TemporalQueries.localTime());
    boolean losesTime =
        time == null
            && (parsed.isSupported(ChronoField.HOUR_OF_AMPM)
                || parsed.isSupported(ChronoField.MINUTE_OF_HOUR));
    if (date == null || losesTime) {
      return incomplete;
    } else if (date.getYear() < 0 || date.getYear() > 9999) {
      return mismatch;
    }
    boolean instant = parsed.isSupported(ChronoField.INSTANT_SECONDS);
    TimestampData value =
        instant
            ? TimestampData.fromInstant(Instant.from(parsed))
            : TimestampData.fromLocalDateTime(
                date.atTime(time == null ? LocalTime.MIDNIGHT : time));
    return parser.tryParse(printed, 0, TextPrinter.timestamp(printed, 0, value, 'T', instant));
  }
}
