package io.sluice.csv.options;

import java.util.Locale;
import org.apache.flink.annotation.PublicEvolving;

/** Whether files have a header: the option {@code csv.header}. */
@PublicEvolving
public enum HeaderMode {
  /** A header is used where one is found. */
  AUTO,
  TRUE,
  FALSE,
  /** The first line is dropped, and cells go by position. */
  SKIP;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
