package io.sluice.kafka.json;

import io.sluice.core.text.TextPrinter;
import java.io.Serializable;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.TimestampData;

/**
 * How times are written.
 *
 * @param separator what stands between the date and the time
 * @param mark what stands before a fraction of a second
 * @param digits how many digits a fraction has at least; it gets more if the value needs them
 * @param utc what follows an instant, which is always written in UTC
 */
@Internal
public record TimeSpelling(char separator, char mark, int digits, String utc)
    implements Serializable {
  public static final TimeSpelling SQL = new TimeSpelling(' ', '.', 0, "Z");
  static final TimeSpelling ISO_8601 = new TimeSpelling('T', '.', 0, "Z");

  private static final Pattern TIME =
      Pattern.compile(
          "(?:\\d{4}-\\d\\d-\\d\\d(?<separator>[ Tt]))?\\d\\d:\\d\\d(?::\\d\\d(?:(?<mark>[.,])(?<fraction>\\d{1,9}))?)?"
              + "(?:(?<offset> ?(?:[Zz]|UTC|[+-]\\d\\d(?::?\\d\\d)?))(?<zone>\\[.+])?)?");

  /** The spelling of a timestamp or a time of day; nothing for other text. */
  public static Optional<TimeSpelling> of(String example) {
    Matcher parts = TIME.matcher(example);
    if (!parts.matches()) {
      return Optional.empty();
    }
    String offset = Objects.toString(parts.group("offset"), "Z");
    return Optional.of(
        new TimeSpelling(
            Objects.toString(parts.group("separator"), " ").charAt(0),
            Objects.toString(parts.group("mark"), ".").charAt(0),
            Objects.toString(parts.group("fraction"), "").length(),
            offset.replace('-', '+').replaceAll("\\d", "0")
                + (parts.group("zone") == null ? "" : "[UTC]")));
  }

  /** Text that {@link #of} turns into this spelling, as far as a column of that kind shows it. */
  public String example(boolean hasDate, boolean instant) {
    return (hasDate ? "2000-01-01" + separator : "")
        + "00:00:00"
        + (digits == 0 ? "" : mark + "0".repeat(digits))
        + (instant ? utc : "");
  }

  /** As {@link TextPrinter#time}. */
  int time(byte[] bytes, int start, int milliOfDay) {
    return fillFraction(bytes, TextPrinter.time(bytes, start, milliOfDay));
  }

  /** As {@link TextPrinter#timestamp}. */
  int timestamp(byte[] bytes, int start, TimestampData value, boolean instant) {
    int end = fillFraction(bytes, TextPrinter.timestamp(bytes, start, value, separator, false));
    for (int i = 0; instant && i < utc.length(); i++) {
      bytes[end++] = (byte) utc.charAt(i);
    }
    return end;
  }

  private int fillFraction(byte[] bytes, int printedEnd) {
    if (digits == 0) {
      return printedEnd;
    }
    int markAt = printedEnd;
    while (bytes[markAt - ":00".length()] != ':') {
      markAt--;
    }
    bytes[markAt] = (byte) mark;
    int end = Math.max(printedEnd, markAt + 1);
    while (end <= markAt + digits) {
      bytes[end++] = '0';
    }
    return end;
  }
}
