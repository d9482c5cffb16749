package io.sluice.core.text;

import io.sluice.core.row.Decimals;
import io.sluice.core.row.Words;
import java.time.LocalDate;
import java.util.stream.IntStream;
import org.apache.flink.annotation.Internal;

/** Takes the SQL and ISO-8601 spellings of a date, a time or both apart. */
@Internal
public final class TimeText {
  public static final long MILLIS_PER_DAY = 86_400_000L;

  private static final int DATE_LENGTH = 10;
  private static final int MAX_OFFSET_SECONDS = 18 * 3600;
  private static final long DATE_FORM = Words.of("0000-00-");
  private static final long CLOCK_FORM = Words.of("00:00:00");

  // The calendar repeats after 400 years. These are the epoch days of their months, from year 0.
  private static final long DAYS_PER_CYCLE = 146_097;
  private static final int[] MONTH_STARTS =
      IntStream.rangeClosed(0, 400 * 12)
          .map(month -> (int) LocalDate.of(month / 12, month % 12 + 1, 1).toEpochDay())
          .toArray();

  private long localMilli;
  private int nanoOfMilli;
  private boolean hasOffset;
  private int offsetMillis;

  /** Whether the text is a real date, perhaps with a time, perhaps with an offset. */
  public boolean scanTimestamp(byte[] text, int from, int to) {
    if (to - from < DATE_LENGTH) {
      return false;
    }
    long start = Words.get(text, from);
    int day = twoDigits(text, from + Long.BYTES);
    int month = EightDigits.pair(start, 5);
    if (EightDigits.matching(start, DATE_FORM) < Long.BYTES || month < 1 || month > 12) {
      return false;
    }
    int century = EightDigits.pair(start, 0);
    int monthOfCycle = ((century & 3) * 100 + EightDigits.pair(start, 2)) * 12 + month - 1;
    int dayOfCycle = MONTH_STARTS[monthOfCycle] + day - 1;
    if (day < 1 || dayOfCycle >= MONTH_STARTS[monthOfCycle + 1]) {
      return false;
    }
    int at = from + DATE_LENGTH;
    localMilli = 0;
    nanoOfMilli = 0;
    hasOffset = false;
    if (at < to && !((text[at] == ' ' || (text[at] | 0x20) == 't') && scanTime(text, at + 1, to))) {
      return false;
    }
    localMilli += (dayOfCycle + (century >> 2) * DAYS_PER_CYCLE) * MILLIS_PER_DAY;
    return true;
  }

  /** Whether the text is a time of day, perhaps with an offset. */
  public boolean scanTime(byte[] text, int from, int to) {
    long clock = Words.getUpTo(text, from, to);
    int matching = EightDigits.matching(clock, CLOCK_FORM);
    int hour = EightDigits.pair(clock, 0);
    int minute = EightDigits.pair(clock, 3);
    int second = 0;
    int nano = 0;
    int at = from + 5;
    if (matching == Long.BYTES) {
      second = EightDigits.pair(clock, 6);
      at += 3;
      if (at < to && (text[at] == '.' || text[at] == ',')) {
        long fraction = Words.getFrom(text, ++at);
        int count = Math.min(EightDigits.count(fraction), to - at);
        nano = (int) (EightDigits.parse(fraction, count) * Decimals.powerOfTen(9 - count));
        for (at += count; at < to && text[at] >= '0' && text[at] <= '9'; at++) {
          nano += count++ == Long.BYTES ? text[at] - '0' : 0;
        }
      }
    }
    if (matching < 5 || hour > 23 || minute > 59 || second > 59) {
      return false;
    }
    localMilli = ((hour * 60 + minute) * 60 + second) * 1000L + nano / 1_000_000;
    nanoOfMilli = nano % 1_000_000;
    hasOffset = at < to;
    return !hasOffset || scanOffset(text, text[at] == ' ' ? at + 1 : at, to);
  }

  /** The date and time as written, in milliseconds since 1970, or since midnight for a time. */
  public long localMilli() {
    return localMilli;
  }

  public int nanoOfMilli() {
    return nanoOfMilli;
  }

  public boolean hasOffset() {
    return hasOffset;
  }

  /** The instant that a text with an offset names. */
  public long epochMilli() {
    return localMilli - offsetMillis;
  }

  private boolean scanOffset(byte[] text, int from, int to) {
    int length = to - from;
    offsetMillis = 0;
    if (length < 3) {
      return length == 1 && (text[from] | 0x20) == 'z';
    }
    if (text[to - 1] == ']') {
      int name = zoneNameStart(text, from, to);
      return name > from && scanOffset(text, from, name);
    }
    if (text[from] != '+' && text[from] != '-') {
      return length == 3 && text[from] == 'U' && text[from + 1] == 'T' && text[from + 2] == 'C';
    }
    int hours = twoDigits(text, from + 1);
    int minutes =
        switch (length) {
          case 3 -> 0;
          case 5 -> twoDigits(text, from + 3);
          case 6, 9 -> text[from + 3] == ':' ? twoDigits(text, from + 4) : -1;
          default -> -1;
        };
    // Before standard time, a zone's offset had seconds.
    int seconds = length < 9 ? 0 : text[from + 6] == ':' ? twoDigits(text, from + 7) : -1;
    int total = (hours * 60 + minutes) * 60 + seconds;
    offsetMillis = total * (text[from] == '-' ? -1000 : 1000);
    return (hours | minutes | seconds) >= 0
        && Math.max(minutes, seconds) <= 59
        && total <= MAX_OFFSET_SECONDS;
  }

  /** Where the one name in brackets that ends the text begins, as in {@code [UTC]}, or -1. */
  private static int zoneNameStart(byte[] text, int from, int to) {
    int start = -1;
    for (int at = from; at < to - 1; at++) {
      if (text[at] == ']' || (text[at] == '[' && start >= 0)) {
        return -1;
      }
      start = text[at] == '[' ? at : start;
    }
    return start < to - 2 ? start : -1;
  }

  private static int twoDigits(byte[] text, int at) {
    int tens = text[at] - '0';
    int ones = text[at + 1] - '0';
    return (tens | ones | (9 - tens) | (9 - ones)) < 0 ? -1 : tens * 10 + ones;
  }
}
