package io.sluice.query;

import org.apache.flink.table.api.ValidationException;

/** Refuses a query before its job starts. */
final class Refusals {
  private Refusals() {}

  static void require(boolean condition, String message, Object... arguments) {
    if (!condition) {
      throw new ValidationException(message.formatted(arguments));
    }
  }
}
