package io.sluice.core.text;

import io.sluice.core.row.Decimals;
import io.sluice.core.row.Words;
import java.math.BigDecimal;
import java.time.LocalDate;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.TimestampData;

/**
 * Spells numbers and times in ASCII, in the forms that {@link TextParser} reads. Each method writes
 * to an array from a start, after which there must be {@link #ROOM}, and returns the end.
 */
@Internal
public final class TextPrinter {
  /** The room that any value needs. */
  public static final int ROOM = 64;

  private static final int SHORT_SCALE = 8;
  private static final long TRUE = Words.of("true");
  private static final long FALSE = Words.of("false");
  private static final long DASHES = (long) '-' << 32 | (long) '-' << 56;
  private static final long COLONS = (long) ':' << 16 | (long) ':' << 40;

  private TextPrinter() {}

  public static int integer(byte[] bytes, int start, long value) {
    return scaled(bytes, start, value, 0);
  }

  public static int truth(byte[] bytes, int start, boolean value) {
    Words.put(bytes, start, value ? TRUE : FALSE);
    return start + (value ? 4 : 5);
  }

  /** Plain notation, with all the places of the value's scale. */
  public static int decimal(byte[] bytes, int start, DecimalData value) {
    return value.isCompact()
        ? scaled(bytes, start, value.toUnscaledLong(), value.scale())
        : ascii(bytes, start, value.toBigDecimal().toPlainString());
  }

  /** The shortest spelling of a value with at most eight places, as most are; otherwise -1. */
  public static int shortDouble(byte[] bytes, int start, double value) {
    double size = Math.abs(value);
    long unscaled = (long) Math.rint(value * EightDigits.LIMIT);
    // Outside this range Java writes an exponent. Within it, at most 15 digits are tried.
    if (!(size >= 1e-3 && size < 1e7) || unscaled / (double) EightDigits.LIMIT != value) {
      return -1;
    }
    int end = scaled(bytes, start, unscaled, SHORT_SCALE);
    return end
        - Math.min(SHORT_SCALE - 1, EightDigits.trailingZeros(Words.get(bytes, end - SHORT_SCALE)));
  }

  public static int date(byte[] bytes, int start, long epochDay) {
    LocalDate date = LocalDate.ofEpochDay(epochDay);
    if (date.getYear() < 0 || date.getYear() > 9999) {
      return ascii(bytes, start, date.toString());
    }
    long digits =
        EightDigits.spell(
            date.getYear() * 10_000 + date.getMonthValue() * 100 + date.getDayOfMonth(), 8);
    Words.put(bytes, start, (digits & 0xFFFFFFFFL) | (digits & 0xFFFF00000000L) << 8 | DASHES);
    Words.put(bytes, start + 8, digits >>> 48);
    return start + 10;
  }

  public static int time(byte[] bytes, int start, int milliOfDay) {
    return timeAt(bytes, start, milliOfDay, 0);
  }

  /**
   * With as many fraction digits as the value needs.
   *
   * @param separator a space for the SQL spelling, or {@code T} for ISO-8601
   * @param instant whether to end in {@code Z}, as a TIMESTAMP_LTZ does
   */
  public static int timestamp(
      byte[] bytes, int start, TimestampData value, char separator, boolean instant) {
    long milli = value.getMillisecond();
    int at = date(bytes, start, Math.floorDiv(milli, TimeText.MILLIS_PER_DAY));
    bytes[at] = (byte) separator;
    int milliOfDay = (int) Math.floorMod(milli, TimeText.MILLIS_PER_DAY);
    at = timeAt(bytes, at + 1, milliOfDay, value.getNanoOfMillisecond());
    if (instant) {
      bytes[at++] = 'Z';
    }
    return at;
  }

  private static int timeAt(byte[] bytes, int at, int milliOfDay, int nanoOfMilli) {
    int second = milliOfDay / 1000;
    long digits =
        EightDigits.spell(second / 3600 * 10_000 + second / 60 % 60 * 100 + second % 60, 6);
    Words.put(
        bytes,
        at,
        (digits & 0xFFFF)
            | (digits & 0xFFFF0000L) << 8
            | (digits & 0xFFFF00000000L) << 16
            | COLONS);
    int end = at + 8;
    int milli = milliOfDay % 1000;
    if (milli == 0 && nanoOfMilli == 0) {
      return end;
    }
    bytes[end] = '.';
    end = group(bytes, end + 1, milli, 3);
    if (nanoOfMilli != 0) {
      end = group(bytes, end, nanoOfMilli, 6);
    }
    while (bytes[end - 1] == '0') {
      end--;
    }
    return end;
  }

  private static int scaled(byte[] bytes, int start, long unscaled, int scale) {
    if (unscaled == Long.MIN_VALUE) {
      return ascii(bytes, start, BigDecimal.valueOf(unscaled, scale).toPlainString());
    }
    long size = Math.abs(unscaled);
    long whole = scale == 0 ? size : size / Decimals.powerOfTen(scale);
    bytes[start] = '-';
    int point = digits(bytes, start + (int) (unscaled >>> 63), whole, digitCount(whole));
    if (scale == 0) {
      return point;
    }
    bytes[point] = '.';
    return digits(bytes, point + 1, size - whole * Decimals.powerOfTen(scale), scale);
  }

  private static int digitCount(long value) {
    // 1233 / 4096 is just under log10(2), so this is the count or one less.
    int guess = (Long.SIZE - Long.numberOfLeadingZeros(value | 1)) * 1233 >>> 12;
    return guess + (int) ((Decimals.powerOfTen(guess) - 1 - (value | 1)) >>> 63);
  }

  /** Spells a number that is not negative in this many digits, and returns where they end. */
  private static int digits(byte[] bytes, int from, long value, int count) {
    int at = from;
    long rest = value;
    int left = count;
    if (left > 2 * Long.BYTES) {
      long high = rest / (EightDigits.LIMIT * EightDigits.LIMIT);
      at = group(bytes, at, high, left - 2 * Long.BYTES);
      rest -= high * EightDigits.LIMIT * EightDigits.LIMIT;
      left = 2 * Long.BYTES;
    }
    if (left > Long.BYTES) {
      long high = rest / EightDigits.LIMIT;
      at = group(bytes, at, high, left - Long.BYTES);
      rest -= high * EightDigits.LIMIT;
      left = Long.BYTES;
    }
    return group(bytes, at, rest, left);
  }

  private static int group(byte[] bytes, int at, long value, int count) {
    Words.put(bytes, at, EightDigits.spell(value, count));
    return at + count;
  }

  /** Text of ASCII characters that fits the room. */
  @SuppressWarnings("deprecation") // It is right for ASCII, and the only way without a copy.
  public static int ascii(byte[] bytes, int start, String text) {
    text.getBytes(0, text.length(), bytes, start);
    return start + text.length();
  }
}
