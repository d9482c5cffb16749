package io.sluice.csv.options;

import java.util.Locale;
import org.apache.flink.annotation.PublicEvolving;

/**
 * What becomes of a small table above the header, a row of units below it, and a row of totals at
 * the end: the option {@code csv.doubtful-lines}.
 */
@PublicEvolving
public enum DoubtfulLines {
  /** They are not looked for, so every line below the header is a row. */
  READ,
  SKIP,
  FAIL;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
