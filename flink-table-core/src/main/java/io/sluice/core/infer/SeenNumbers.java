package io.sluice.core.infer;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.regex.Pattern;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.DecimalType;

/** Widens from BIGINT to DOUBLE, and to DECIMAL where a DOUBLE would lose a digit. */
final class SeenNumbers {
  /** Not so codes such as 007, +4930 and 12E3, which would not come back as they were written. */
  private static final Pattern QUANTITY =
      Pattern.compile("-?((0|[1-9]\\d*)([eE][-+]\\d+)?|(0|[1-9]\\d*)?\\.\\d+([eE][-+]?\\d+)?)");

  private static final int MAX_LENGTH = 100;
  private static final int MAX_SCALE = 400;
  private static final int DOUBLE_DIGITS = 17;
  private static final int SAFE_DOUBLE_DIGITS = 15;

  private boolean allWhole = true;
  private boolean allDoubles = true;
  private int wholeDigits;
  private int scale;

  static boolean isQuantity(String text) {
    return text.length() <= MAX_LENGTH && QUANTITY.matcher(text).matches();
  }

  /** False for a number that is better left as text, such as an id beyond BIGINT. */
  boolean add(String text) {
    if (text.length() > MAX_LENGTH) {
      return false;
    }
    BigDecimal value;
    try {
      value = new BigDecimal(text);
    } catch (NumberFormatException e) {
      return false;
    }
    boolean whole = text.chars().allMatch(c -> c == '-' || Character.isDigit(c));
    if (Math.abs((long) value.scale()) > MAX_SCALE
        || (whole && value.unscaledValue().bitLength() >= Long.SIZE)) {
      return false;
    }
    allWhole &= whole;
    allDoubles = allDoubles && survivesAsDouble(value.stripTrailingZeros());
    wholeDigits = Math.max(wholeDigits, value.precision() - value.scale());
    scale = Math.max(scale, value.scale());
    return true;
  }

  boolean fitDoubles() {
    return allDoubles;
  }

  DataType type() {
    if (allWhole) {
      return DataTypes.BIGINT();
    } else if (allDoubles) {
      return DataTypes.DOUBLE();
    }
    return wholeDigits + scale <= DecimalType.MAX_PRECISION
        ? DataTypes.DECIMAL(DecimalType.MAX_PRECISION, scale)
        : DataTypes.STRING();
  }

  private static boolean survivesAsDouble(BigDecimal value) {
    if (value.precision() <= SAFE_DOUBLE_DIGITS && Math.abs(value.scale()) <= MAX_LENGTH) {
      return true;
    }
    double nearest = value.doubleValue();
    MathContext digits = new MathContext(value.precision(), RoundingMode.HALF_EVEN);
    return value.precision() <= DOUBLE_DIGITS
        && Double.isFinite(nearest)
        && new BigDecimal(nearest, digits).compareTo(value) == 0;
  }
}
