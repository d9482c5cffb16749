package io.sluice.core.text;

import io.sluice.core.row.Words;
import org.apache.flink.annotation.Internal;

/**
 * Converts between a number and up to eight ASCII digits in one word. A loop over digits would
 * mispredict its end at nearly every number, which costs more than all of this arithmetic.
 */
@Internal
public final class EightDigits {
  static final long LIMIT = 100_000_000;

  private static final long ZEROS = 0x3030303030303030L;

  private EightDigits() {}

  /** How many of a word's first bytes are digits. */
  public static int count(long word) {
    return matching(word, ZEROS);
  }

  /**
   * How many of a word's first bytes fit a form such as {@code 00:00:00}, where 0 is any digit. For
   * a form that is a constant, the JIT works out all that follows from it.
   */
  static int matching(long word, long form) {
    long notZero = (((form ^ ZEROS) + ~Words.HIGH_BITS) & Words.HIGH_BITS) >>> 7;
    long differences = word ^ form;
    // A digit may differ from its form by 9, any other byte not at all.
    long tooFar = (differences + 0x7676767676767676L + notZero * 9) | differences;
    return Long.numberOfTrailingZeros(tooFar & Words.HIGH_BITS) >>> 3;
  }

  /** The number that two digits spell, at an index of a word. */
  static int pair(long word, int index) {
    int digits = (int) (word >>> (index << 3));
    return (digits & 0xF) * 10 + (digits >>> 8 & 0xF);
  }

  /** The number that a word's first digits spell, of which there may be none. */
  static long parse(long word, int count) {
    // In two steps, since a shift by 64 would shift by 0.
    int half = (Long.BYTES - count) << 2;
    long ones = (word ^ ZEROS) << half << half;
    long pairs = (ones * 10 + (ones >>> 8)) & 0x00FF00FF00FF00FFL;
    long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000FFFF0000FFFFL;
    return (fours * 10_000 + (fours >>> 32)) & 0xFFFFFFFFL;
  }

  /** How many of eight digits are zeros at the end. */
  static int trailingZeros(long word) {
    return Long.numberOfLeadingZeros(word ^ ZEROS) >>> 3;
  }

  /** The last one to eight digits of a number below {@link #LIMIT}, as a word's first bytes. */
  static long spell(long value, int count) {
    long upper = value * 109_951_163 >>> 40;
    long fours = upper | (value - upper * 10_000) << 32;
    long hundreds = (fours * 10_486 >>> 20) & 0x0000007F0000007FL;
    long pairs = hundreds | (fours - hundreds * 100) << 16;
    long tens = (pairs * 103 >>> 10) & 0x000F000F000F000FL;
    return (tens | (pairs - tens * 10) << 8 | ZEROS) >>> ((Long.BYTES - count) << 3);
  }
}
