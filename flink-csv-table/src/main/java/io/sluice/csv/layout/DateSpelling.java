package io.sluice.csv.layout;

import java.time.Month;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Respells dates and times as people and spreadsheets write them, in ISO-8601. */
@Internal
public final class DateSpelling {
  private static final int MAX_LENGTH = 80;
  private static final int NONE = -1;
  private static final int MONTHS = 12;

  private final byte[] bytes = new byte[MAX_LENGTH + 16];
  private int size;

  private byte[] text = {};
  private int at;
  private int end;
  private int digits;

  private int year;
  private int day;
  private int month;
  private boolean orderOpen;

  /** The result of the last respelling. */
  public byte[] bytes() {
    return bytes;
  }

  /** Takes apart a date with a year of four digits, which a time may follow. */
  public boolean scanDate(byte[] cell, int from, int to) {
    begin(cell, from, to);
    orderOpen = false;
    if (to - from > MAX_LENGTH || !scanDay() || day < 1 || day > 31 || month < 1 || month > 31) {
      return false;
    }
    size = "yyyy-mm-dd".length();
    if (at == end) {
      return true;
    }
    bytes[size++] = ' ';
    return (take('T') || takeAny(", ")) && copyTime();
  }

  /** Whether the date is one such as {@code 25/04/2024}, whose order is the file's to settle. */
  public boolean needsOrder() {
    return orderOpen && day != month;
  }

  /** The only order in which the date can be real; null if that holds of both or of neither. */
  public @Nullable DateOrder shownOrder() {
    if (!orderOpen || (day > MONTHS) == (month > MONTHS)) {
      return null;
    }
    return day > MONTHS ? DateOrder.DAY_FIRST : DateOrder.MONTH_FIRST;
  }

  /** Whether the date means something in both orders. */
  public boolean isAmbiguous() {
    return needsOrder() && day <= MONTHS && month <= MONTHS;
  }

  /** Fills {@link #bytes} with the date that was scanned last, and returns its length. */
  public int respell(boolean monthFirst) {
    boolean swap = orderOpen && monthFirst;
    twoDigits(0, year / 100);
    twoDigits(2, year % 100);
    bytes[4] = '-';
    twoDigits(5, swap ? day : month);
    bytes[7] = '-';
    twoDigits(8, swap ? month : day);
    return size;
  }

  /** Fills {@link #bytes} with a time such as {@code 9:05 PM}. Returns its length, or 0. */
  public int respellTime(byte[] cell, int from, int to) {
    begin(cell, from, to);
    size = 0;
    return to - from <= MAX_LENGTH && copyTime() ? size : 0;
  }

  private void begin(byte[] cell, int from, int to) {
    text = cell;
    at = from;
    end = to;
  }

  private boolean scanDay() {
    int first = number();
    if (first == NONE) {
      month = monthName();
      takeAny(" .-/");
      day = number();
      return takeAny(" ,-/") && scanYear();
    }
    boolean yearFirst = digits == 4;
    byte separator = at < end ? text[at] : 0;
    if (!takeAny(" .-/")) {
      return false;
    }
    month = number();
    boolean named = month == NONE;
    if (named) {
      month = monthName();
    } else if (separator == ' ' || at == end || text[at] != separator) {
      return false;
    }
    if (!takeAny(" .,-/")) {
      return false;
    }
    year = first;
    day = yearFirst ? number() : first;
    orderOpen = !yearFirst && !named && separator != '.';
    return yearFirst || scanYear();
  }

  private boolean scanYear() {
    year = number();
    return digits == 4;
  }

  private boolean copyTime() {
    int hour = number();
    int hourAt = size;
    if (hour == NONE || digits > 2 || at == end || text[at] != ':') {
      return false;
    }
    size += 2;
    while (at < end && (isDigit(text[at]) || ":.,".indexOf(text[at]) >= 0)) {
      bytes[size++] = text[at++];
    }
    int rest = at;
    // Recent locale data puts a narrow no-break space, of three bytes, before AM and PM.
    while (at < end && (text[at] == ' ' || text[at] < 0)) {
      at++;
    }
    int half = at + 1 < end && (text[at + 1] | 0x20) == 'm' ? text[at] | 0x20 : 0;
    if (half == 'a' || half == 'p') {
      if (hour < 1 || hour > 12) {
        return false;
      }
      hour = hour % 12 + (half == 'p' ? 12 : 0);
      rest = at + 2;
    }
    twoDigits(hourAt, hour);
    System.arraycopy(text, rest, bytes, size, end - rest);
    size += end - rest;
    return true;
  }

  /** An English month, in full or in at least three letters. */
  private int monthName() {
    int from = at;
    while (at < end && (text[at] | 0x20) >= 'a' && (text[at] | 0x20) <= 'z') {
      at++;
    }
    for (int number = 1; number <= MONTHS && at - from >= 3; number++) {
      String name = Month.of(number).name();
      int same = 0;
      while (same < Math.min(name.length(), at - from)
          && (text[from + same] & ~0x20) == name.charAt(same)) {
        same++;
      }
      if (same == at - from) {
        return number;
      }
    }
    return NONE;
  }

  private int number() {
    int value = 0;
    for (digits = 0; digits < 4 && at < end && isDigit(text[at]); digits++) {
      value = value * 10 + text[at++] - '0';
    }
    return digits == 0 || digits == 3 ? NONE : value;
  }

  private boolean take(char wanted) {
    boolean found = at < end && text[at] == wanted;
    at += found ? 1 : 0;
    return found;
  }

  /** Takes one of these characters, and the spaces after it. */
  private boolean takeAny(String wanted) {
    if (at == end || wanted.indexOf(text[at]) < 0) {
      return false;
    }
    do {
      at++;
    } while (at < end && text[at] == ' ');
    return true;
  }

  private void twoDigits(int index, int value) {
    bytes[index] = (byte) ('0' + value / 10);
    bytes[index + 1] = (byte) ('0' + value % 10);
  }

  private static boolean isDigit(byte character) {
    return character >= '0' && character <= '9';
  }
}
