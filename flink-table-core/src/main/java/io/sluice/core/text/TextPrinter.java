package io.sluice.core.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.core.row.Decimals;
import java.time.LocalDate;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.TimestampData;

/**
 * Spells numbers and times in ASCII, in the forms that {@link TextParser} reads. Each method fills
 * {@link #bytes} from its start and returns the length.
 */
@Internal
public final class TextPrinter {
  private final byte[] bytes = new byte[64];

  public byte[] bytes() {
    return bytes;
  }

  public int integer(long value) {
    return scaled(value, 0);
  }

  /** Plain notation, with all the places of the value's scale. */
  public int decimal(DecimalData value) {
    return value.isCompact()
        ? scaled(value.toUnscaledLong(), value.scale())
        : ascii(value.toBigDecimal().toPlainString());
  }

  public int date(long epochDay) {
    LocalDate date = LocalDate.ofEpochDay(epochDay);
    if (date.getYear() < 0 || date.getYear() > 9999) {
      return ascii(date.toString());
    }
    twoDigits(0, date.getYear() / 100);
    twoDigits(2, date.getYear() % 100);
    bytes[4] = '-';
    twoDigits(5, date.getMonthValue());
    bytes[7] = '-';
    twoDigits(8, date.getDayOfMonth());
    return 10;
  }

  public int time(int milliOfDay) {
    return timeAt(0, milliOfDay, 0);
  }

  /**
   * With as many fraction digits as the value needs.
   *
   * @param separator a space for the SQL spelling, or {@code T} for ISO-8601
   * @param instant whether to end in {@code Z}, as a TIMESTAMP_LTZ does
   */
  public int timestamp(TimestampData value, char separator, boolean instant) {
    long milli = value.getMillisecond();
    int at = date(Math.floorDiv(milli, TimeText.MILLIS_PER_DAY));
    bytes[at] = (byte) separator;
    int milliOfDay = (int) Math.floorMod(milli, TimeText.MILLIS_PER_DAY);
    at = timeAt(at + 1, milliOfDay, value.getNanoOfMillisecond());
    if (instant) {
      bytes[at++] = 'Z';
    }
    return at;
  }

  private int timeAt(int at, int milliOfDay, int nanoOfMilli) {
    int second = milliOfDay / 1000;
    twoDigits(at, second / 3600);
    bytes[at + 2] = ':';
    twoDigits(at + 3, second / 60 % 60);
    bytes[at + 5] = ':';
    twoDigits(at + 6, second % 60);
    int end = at + 8;
    int milli = milliOfDay % 1000;
    if (milli == 0 && nanoOfMilli == 0) {
      return end;
    }
    bytes[end] = '.';
    digits(end + 1, end + 4, -milli);
    end += 4;
    if (nanoOfMilli != 0) {
      digits(end, end + 6, -nanoOfMilli);
      end += 6;
    }
    while (bytes[end - 1] == '0') {
      end--;
    }
    return end;
  }

  private int scaled(long unscaled, int scale) {
    // Negative throughout, since Long.MIN_VALUE has no positive twin.
    long rest = unscaled < 0 ? unscaled : -unscaled;
    int count = scale + 1;
    while (count < 19 && rest <= -Decimals.powerOfTen(count)) {
      count++;
    }
    bytes[0] = '-';
    int first = unscaled < 0 ? 1 : 0;
    int point = first + count - scale;
    if (scale == 0) {
      digits(first, point, rest);
      return point;
    }
    bytes[point] = '.';
    digits(first, point, digits(point + 1, point + 1 + scale, rest));
    return point + 1 + scale;
  }

  /**
   * Fills a range with the last digits of a number that is not positive, and returns the others.
   */
  private long digits(int from, int to, long negative) {
    long rest = negative;
    int at = to;
    for (; at - 2 >= from; at -= 2) {
      long higher = rest / 100;
      twoDigits(at - 2, (int) (higher * 100 - rest));
      rest = higher;
    }
    if (at > from) {
      bytes[from] = (byte) ('0' - rest % 10);
      rest /= 10;
    }
    return rest;
  }

  private void twoDigits(int at, int value) {
    int tens = value * 103 >>> 10;
    bytes[at] = (byte) ('0' + tens);
    bytes[at + 1] = (byte) ('0' + value - tens * 10);
  }

  private int ascii(String text) {
    System.arraycopy(text.getBytes(UTF_8), 0, bytes, 0, text.length());
    return text.length();
  }
}
