package io.sluice.csv.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.csv.options.CsvFormat;
import io.sluice.csv.options.Spelling;
import io.sluice.csv.options.Syntax;
import io.sluice.csv.text.Elements;
import io.sluice.csv.text.Formulas;
import io.sluice.csv.text.Token;
import java.util.Objects;

/** Decides whether the text at the end of an output would be misread, and protects it. */
final class Quoting {
  private static final int ROUND_BYTES = 16;

  private final Token quote;
  private final Token escape;
  private final Token nullLiteral;

  /** By byte: whether it may begin or continue a piece of syntax. */
  private final boolean[] special = new boolean[256];

  private Quoting(String quote, String escape, Spelling spelling, String syntax) {
    this.quote = new Token(quote);
    this.escape = new Token(escape);
    nullLiteral = new Token(Objects.requireNonNullElse(spelling.nullLiteral(), ""));
    (syntax + quote + escape)
        .codePoints()
        .forEach(code -> special[Character.toString(code).getBytes(UTF_8)[0] & 0xFF] = true);
  }

  static Quoting ofCells(CsvFormat format) {
    Syntax syntax = format.syntax();
    // Where a reader must find the delimiter, none of the others may look like one.
    boolean hidesOthers = format.findsDelimiter() && !syntax.quote().isEmpty();
    String delimiters =
        hidesOthers ? String.join("", CsvFormat.USUAL_DELIMITERS) : syntax.delimiter();
    return new Quoting(
        syntax.quote(),
        syntax.escape(),
        format.spelling(),
        delimiters + syntax.lineDelimiter() + "\r\n");
  }

  static Quoting ofElements(Spelling spelling) {
    return new Quoting(
        Character.toString(Elements.QUOTE), "", spelling, spelling.elementDelimiter());
  }

  boolean hasQuote() {
    return quote.length() > 0;
  }

  /** Whether any text made of these characters could need protection. */
  boolean mayConcern(String characters) {
    return nullLiteral.length() > 0 || characters.chars().anyMatch(character -> special[character]);
  }

  boolean isNeeded(Output out, int start) {
    byte[] text = out.bytes();
    int end = out.size();
    boolean found = false;
    // A loop over bytes would mispredict its end at most texts. One of whole rounds seldom does.
    for (int from = start; from < end; from += ROUND_BYTES) {
      for (int i = 0; i < ROUND_BYTES; i++) {
        found |= special[text[Math.min(from + i, end - 1)] & 0xFF];
      }
    }
    return found || looksNull(out, start);
  }

  /**
   * @param guarded whether to put the apostrophe that stops a formula in front
   */
  void enclose(Output out, int start, boolean guarded) {
    byte[] text = out.cut(start);
    out.add(quote);
    if (guarded) {
      addProtected(new byte[] {Formulas.GUARD}, out);
    }
    addProtected(text, out);
    out.add(quote);
  }

  /** Protects text with escapes alone, where there is no quote. False if they cannot. */
  boolean escapeAll(Output out, int start) {
    if (escape.length() == 0 || start == out.size()) {
      return false;
    }
    byte[] text = out.cut(start);
    for (byte character : text) {
      if (special[character & 0xFF]) {
        out.add(escape);
      }
      out.add(character == '\n' ? (byte) 'n' : character == '\r' ? (byte) 'r' : character);
    }
    return !looksNull(out, start);
  }

  private void addProtected(byte[] text, Output out) {
    int from = 0;
    for (int at = 0; at < text.length; at++) {
      boolean isQuote = quote.isAt(text, at, text.length);
      if (isQuote || escape.isAt(text, at, text.length)) {
        out.add(text, from, at - from);
        out.add(isQuote ? quote : escape);
        from = at;
      }
    }
    out.add(text, from, text.length - from);
  }

  private boolean looksNull(Output out, int start) {
    return start == out.size() || nullLiteral.is(out.bytes(), start, out.size());
  }
}
