package io.sluice.csv.text;

import org.apache.flink.annotation.Internal;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;

/**
 * Text that a spreadsheet would run is written quoted, behind an apostrophe. Text that looks as if
 * that had been done gets one too, so that taking one away always gives back what was written.
 */
@Internal
public final class Formulas {
  public static final byte GUARD = '\'';

  private Formulas() {}

  public static boolean needsGuard(byte[] text, int from, int to) {
    int at = from;
    while (at < to && text[at] == GUARD) {
      at++;
    }
    return at < to
        && switch (text[at]) {
          case '=', '+', '-', '@', '\t', '\r' -> true;
          default -> false;
        };
  }

  public static boolean isGuarded(byte[] text, int from, int to) {
    return from < to && text[from] == GUARD && needsGuard(text, from, to);
  }

  /** Whether a cell of this type begins with a user's text. */
  public static boolean appliesTo(LogicalType type) {
    return type.is(LogicalTypeFamily.CHARACTER_STRING)
        || (!type.getChildren().isEmpty() && appliesTo(type.getChildren().get(0)));
  }
}
