package io.sluice.core.text;

import ch.randelshofer.fastdoubleparser.JavaBigDecimalParser;
import io.sluice.core.row.Decimals;
import io.sluice.core.row.Target;
import io.sluice.core.row.Words;
import java.math.BigDecimal;

/** Takes a decimal number's text apart, without rounding it. */
final class NumberText {
  static final int MAX_LENGTH = 1000;
  static final int MAX_EXPONENT_DIGITS = 6;

  private static final int UNSIGNED_LONG_DIGITS = 19;

  private long unscaled;
  private int scale;
  private boolean fitsLong;
  private boolean pastLimits;

  /** Whether the text is a number such as {@code -12}, {@code .5} or {@code 1.2E1}. */
  boolean scan(byte[] text, int from, int to) {
    int sign = text[from];
    // Without a branch, since signs come at random. '+' and '-' are two apart.
    int first = from + ((((sign - '+') & ~2 & 0xFF) - 1) >>> 31);
    long negate = ((sign ^ '-') & 0xFF) - 1 >> 31;
    long value = 0;
    int point = -1;
    int at = first;
    while (true) {
      long word = Words.getFrom(text, at);
      int count = Math.min(EightDigits.count(word), to - at);
      value = value * Decimals.powerOfTen(count) + EightDigits.parse(word, count);
      at += count;
      if (at == to) {
        break;
      } else if (count < Long.BYTES) {
        if (point >= 0 || text[at] != '.') {
          break;
        }
        point = at++;
      }
    }
    int digits = point < 0 ? at - first : at - first - 1;
    scale = point < 0 ? 0 : at - point - 1;
    fitsLong = digits <= UNSIGNED_LONG_DIGITS && value >= 0;
    unscaled = (value ^ negate) - negate;
    pastLimits = to - from > MAX_LENGTH;
    return digits > 0 && !pastLimits && (at == to || scanExponent(text, at, to));
  }

  boolean store(Target target, byte[] text, int from, int to) {
    return fitsLong ? target.setNumber(unscaled, scale) : target.setNumber(value(text, from, to));
  }

  BigDecimal value(byte[] text, int from, int to) {
    return fitsLong
        ? BigDecimal.valueOf(unscaled, scale)
        : JavaBigDecimalParser.parseBigDecimal(text, from, to - from);
  }

  /** Whether the text was refused for its length, or for that of its exponent. */
  boolean isPastLimits() {
    return pastLimits;
  }

  /** Whether the number is whole, and is {@link #unscaled}. */
  boolean isLong() {
    return fitsLong && scale == 0;
  }

  long unscaled() {
    return unscaled;
  }

  private boolean scanExponent(byte[] text, int from, int to) {
    if ((text[from] | 0x20) != 'e' || from + 1 == to) {
      return false;
    }
    boolean negative = text[from + 1] == '-';
    int first = negative || text[from + 1] == '+' ? from + 2 : from + 1;
    if (first == to) {
      return false;
    }
    int exponent = 0;
    for (int at = first; at < to; at++) {
      if (text[at] < '0' || text[at] > '9') {
        return false;
      }
      exponent = exponent * 10 + text[at] - '0';
    }
    scale += negative ? exponent : -exponent;
    pastLimits = to - first > MAX_EXPONENT_DIGITS;
    return !pastLimits;
  }
}
