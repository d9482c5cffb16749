package io.sluice.csv.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.csv.options.CsvFormat;
import io.sluice.csv.options.Syntax;

/**
 * Undoes the escapes in a cell. A cell in which one escapes nothing, as in {@code C:\temp}, was not
 * escaped throughout by its writer, and loses only those that stand before a piece of syntax.
 */
final class Escapes {
  private static final String CONTROL_NAMES = "nrt0";
  private static final String CONTROLS = "\n\r\t\0";

  private final Token escape;
  private final Token quote;
  private final boolean namesControls;
  private final boolean[] isSyntax = new boolean[256];

  private Escapes(String escape, String quote, String syntax, boolean namesControls) {
    this.escape = new Token(escape);
    this.quote = new Token(quote);
    this.namesControls = namesControls;
    for (byte character : (quote + syntax).getBytes(UTF_8)) {
      isSyntax[character & 0xFF] = true;
    }
  }

  /** Those of the syntax's escape character, or else Spark's backslashes within quotes. */
  static Escapes of(Syntax syntax) {
    if (syntax.escape().isEmpty()) {
      return new Escapes("\\", syntax.quote(), "", false);
    }
    String escapable =
        String.join("", CsvFormat.USUAL_DELIMITERS)
            + "\r\n\"'"
            + syntax.delimiter()
            + syntax.lineDelimiter()
            + syntax.commentPrefix();
    // Only database dumps, which have no quotes, spell a line feed as \n.
    return new Escapes(syntax.escape(), syntax.quote(), escapable, syntax.quote().isEmpty());
  }

  /** Copies a cell's content into an array that is large enough, and returns its length. */
  int undo(byte[] text, int from, int to, boolean quoted, byte[] into) {
    boolean throughout = isEscapedThroughout(text, from, to);
    int size = 0;
    for (int at = from; at < to; at++) {
      if (!isEscape(text, at, to)) {
        at += quoted && quote.isAt(text, at, to) ? quote.length() : 0;
        into[size++] = text[at];
        continue;
      }
      at += escape.length();
      int control = throughout ? control(text[at]) : -1;
      if (!throughout && !isSyntax[text[at] & 0xFF]) {
        System.arraycopy(escape.bytes(), 0, into, size, escape.length());
        size += escape.length();
      }
      into[size++] = control < 0 ? text[at] : (byte) CONTROLS.charAt(control);
    }
    return size;
  }

  private boolean isEscapedThroughout(byte[] text, int from, int to) {
    for (int at = from; at < to; at++) {
      if (isEscape(text, at, to)) {
        at += escape.length();
        if (!isSyntax[text[at] & 0xFF] && !escape.isAt(text, at, to) && control(text[at]) < 0) {
          return false;
        }
      }
    }
    return true;
  }

  private boolean isEscape(byte[] text, int at, int to) {
    return escape.isAt(text, at, to) && at + escape.length() < to;
  }

  private int control(byte name) {
    return namesControls ? CONTROL_NAMES.indexOf(name) : -1;
  }
}
