package io.sluice.core.text;

import java.util.Locale;
import org.apache.flink.annotation.PublicEvolving;

/** The unit of a bare number in a time column. */
@PublicEvolving
public enum EpochUnit {
  SECONDS(9),
  MILLIS(6),
  MICROS(3),
  NANOS(0);

  private final int nanoDigits;

  EpochUnit(int nanoDigits) {
    this.nanoDigits = nanoDigits;
  }

  int nanoDigits() {
    return nanoDigits;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
