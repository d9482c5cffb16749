package io.sluice.csv.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.regex.Pattern;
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

  /** The quote of a formula that is only a text, {@code ="007"}. */
  static final Token TEXT_QUOTE = new Token("\"");

  private static final Pattern SIGNED_NUMBER =
      Pattern.compile("[+-][.,]?\\d[\\d.,]*+([eE][+-]?\\d++)?");

  private Formulas() {}

  /** A signed number needs none: a spreadsheet has nothing to run in it. */
  public static boolean needsGuard(byte[] text, int from, int to) {
    return opensFormula(text, from, to)
        && !SIGNED_NUMBER.matcher(new String(text, from, to - from, ISO_8859_1)).matches();
  }

  /** Also true of a guarded number, as earlier releases wrote them. */
  public static boolean isGuarded(byte[] text, int from, int to) {
    return from < to && text[from] == GUARD && opensFormula(text, from, to);
  }

  /** Whether an array begins with this many bytes of a formula that is only a text. */
  static boolean isText(byte[] text, int size) {
    if (size < 3 || text[0] != '=' || text[1] != '"') {
      return false;
    }
    int at = 2;
    while (at < size - 1 && (text[at] != '"' || text[at + 1] == '"')) {
      at += text[at] == '"' ? 2 : 1;
    }
    return at == size - 1 && text[at] == '"';
  }

  private static boolean opensFormula(byte[] text, int from, int to) {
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

  /** Whether a cell of this type begins with a user's text. */
  public static boolean appliesTo(LogicalType type) {
    return type.is(LogicalTypeFamily.CHARACTER_STRING)
        || (!type.getChildren().isEmpty() && appliesTo(type.getChildren().get(0)));
  }
}
