package io.sluice.core.row;

import java.util.stream.LongStream;
import org.apache.flink.annotation.Internal;

/** Exact rescaling of numbers held as an unscaled long. */
@Internal
public final class Decimals {
  /** What {@link #rescale} gives for a result that does not fit a long. */
  static final long OVERFLOW = Long.MIN_VALUE;

  static final int LONG_DIGITS = 18;

  private static final long[] POWERS =
      LongStream.iterate(1, power -> power * 10).limit(LONG_DIGITS + 1).toArray();

  private Decimals() {}

  public static long powerOfTen(int exponent) {
    return POWERS[exponent];
  }

  /** Multiplies by ten to the power of -18 to 18, rounding half up. */
  static long rescale(long unscaled, int exponent) {
    if (exponent >= 0) {
      long product = unscaled * POWERS[exponent];
      return Math.multiplyHigh(unscaled, POWERS[exponent]) == product >> 63 ? product : OVERFLOW;
    }
    long divisor = POWERS[-exponent];
    long quotient = unscaled / divisor;
    return Math.abs(unscaled % divisor) * 2 >= divisor
        ? quotient + Long.signum(unscaled)
        : quotient;
  }
}
