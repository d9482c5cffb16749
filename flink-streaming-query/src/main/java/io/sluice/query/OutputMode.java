package io.sluice.query;

import java.util.Locale;

/** Which rows of a query's result are written. */
public enum OutputMode {
  /** Rows that never change. */
  APPEND,
  /** Changed rows: to the console, or to Kafka under the query's key. */
  UPDATE,
  /** The whole current result: redrawn on the console, or replacing a file. */
  COMPLETE;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
