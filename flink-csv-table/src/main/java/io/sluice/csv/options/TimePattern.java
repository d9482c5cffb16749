package io.sluice.csv.options;

import java.io.Serializable;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;

/** A user's Java pattern for dates or timestamps, and the option that holds it. */
@Internal
public record TimePattern(String pattern, String option) implements Serializable {
  private static final Pattern LONE_PAIR =
      Pattern.compile("('[^']*')|(?<![A-Za-z])([dMHh])\\2(?![A-Za-z])");

  public DateTimeFormatter printer() {
    return DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH);
  }

  /** As TO_DATE does, this takes {@code 3} for a {@code dd} that stands alone. */
  public DateTimeFormatter parser() {
    return new DateTimeFormatterBuilder()
        .parseCaseInsensitive()
        .appendPattern(LONE_PAIR.matcher(pattern).replaceAll("$1$2"))
        .parseDefaulting(ChronoField.ERA, 1)
        .toFormatter(Locale.ENGLISH)
        .withResolverStyle(ResolverStyle.STRICT);
  }
}
