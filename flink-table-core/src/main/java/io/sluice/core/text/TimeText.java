package io.sluice.core.text;

import io.sluice.core.row.Decimals;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import org.apache.flink.annotation.Internal;

/** Takes the SQL and ISO-8601 spellings of a date, a time or both apart. */
@Internal
public final class TimeText {
  public static final long MILLIS_PER_DAY = 86_400_000L;

  private static final int DATE_LENGTH = 10;
  private static final int MAX_OFFSET_MINUTES = 18 * 60;

  private long localMilli;
  private int nanoOfMilli;
  private boolean hasOffset;
  private int offsetMillis;

  /** Whether the text is a real date, perhaps with a time, perhaps with an offset. */
  public boolean scanTimestamp(byte[] text, int from, int to) {
    if (to - from < DATE_LENGTH || text[from + 4] != '-' || text[from + 7] != '-') {
      return false;
    }
    int century = twoDigits(text, from);
    int yearOfCentury = twoDigits(text, from + 2);
    int month = twoDigits(text, from + 5);
    int day = twoDigits(text, from + 8);
    int year = century * 100 + yearOfCentury;
    if ((century | yearOfCentury) < 0 || month < 1 || month > 12 || day < 1) {
      return false;
    }
    if (day > 28 && day > Month.of(month).length(Year.isLeap(year))) {
      return false;
    }
    int at = from + DATE_LENGTH;
    localMilli = 0;
    nanoOfMilli = 0;
    hasOffset = false;
    if (at < to && !((text[at] == ' ' || (text[at] | 0x20) == 't') && scanTime(text, at + 1, to))) {
      return false;
    }
    localMilli += LocalDate.of(year, month, day).toEpochDay() * MILLIS_PER_DAY;
    return true;
  }

  /** Whether the text is a time of day, perhaps with an offset. */
  public boolean scanTime(byte[] text, int from, int to) {
    if (to - from < 5 || text[from + 2] != ':') {
      return false;
    }
    int hour = twoDigits(text, from);
    int minute = twoDigits(text, from + 3);
    int second = 0;
    int nano = 0;
    int at = from + 5;
    if (at + 3 <= to && text[at] == ':') {
      second = twoDigits(text, at + 1);
      at += 3;
      if (at < to && (text[at] == '.' || text[at] == ',')) {
        int first = ++at;
        for (; at < to && text[at] >= '0' && text[at] <= '9'; at++) {
          nano = at - first < 9 ? nano * 10 + text[at] - '0' : nano;
        }
        nano *= (int) Decimals.powerOfTen(Math.max(0, 9 - (at - first)));
      }
    }
    if ((hour | minute | second) < 0 || hour > 23 || minute > 59 || second > 59) {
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
    if (text[from] != '+' && text[from] != '-') {
      return length == 3 && text[from] == 'U' && text[from + 1] == 'T' && text[from + 2] == 'C';
    }
    int hours = twoDigits(text, from + 1);
    int minutes =
        switch (length) {
          case 3 -> 0;
          case 5 -> twoDigits(text, from + 3);
          case 6 -> text[from + 3] == ':' ? twoDigits(text, from + 4) : -1;
          default -> -1;
        };
    offsetMillis = (hours * 60 + minutes) * (text[from] == '-' ? -60_000 : 60_000);
    return (hours | minutes) >= 0 && minutes <= 59 && hours * 60 + minutes <= MAX_OFFSET_MINUTES;
  }

  private static int twoDigits(byte[] text, int at) {
    int tens = text[at] - '0';
    int ones = text[at + 1] - '0';
    return (tens | ones | (9 - tens) | (9 - ones)) < 0 ? -1 : tens * 10 + ones;
  }
}
