package io.sluice.kafka.avro;

/** Whether a number stays the same as a FLOAT or DOUBLE. */
final class Exact {
  private Exact() {}

  static boolean fits(long value, boolean single) {
    double converted = single ? (double) (float) value : (double) value;
    return (long) converted == value && value != Long.MAX_VALUE;
  }

  /** Also true of a value such as 1.1, which differs in its bits but prints the same. */
  static boolean fitsFloat(double value) {
    float narrow = (float) value;
    return narrow == value
        || Double.isNaN(value)
        || Double.parseDouble(Float.toString(narrow)) == value;
  }
}
