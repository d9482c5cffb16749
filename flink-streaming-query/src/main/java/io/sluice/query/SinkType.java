package io.sluice.query;

import java.util.Locale;

/** Where a query's result goes. */
public enum SinkType {
  CONSOLE,
  PARQUET,
  ORC,
  TEXT,
  JSON,
  CSV,
  KAFKA;

  boolean writesFiles() {
    return this != CONSOLE && this != KAFKA;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
