package io.sluice.csv.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.csv.options.Spelling;
import io.sluice.csv.options.Syntax;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** A window on one cell's content, with its doubled quotes and escapes undone. */
@Internal
public final class Cell {
  private static final int LONE_QUOTE = -1;

  private final Token quote;
  private final Token nullLiteral;
  private final Escapes escapes;
  private final boolean alwaysEscapes;
  private final boolean unwrapsFormulas;
  private byte[] scratch = {};

  private int from;
  private int to;
  private boolean quoted;
  private boolean isNull;
  private boolean unwrapped;
  private boolean metLoneQuote;

  public Cell(Syntax syntax, @Nullable String nullLiteral) {
    this(syntax, nullLiteral, false);
  }

  private Cell(Syntax syntax, @Nullable String nullLiteral, boolean unwrapsFormulas) {
    quote = new Token(syntax.quote());
    escapes = Escapes.of(syntax);
    alwaysEscapes = !syntax.escape().isEmpty() || syntax.backslashQuotes();
    this.nullLiteral = new Token(nullLiteral == null ? "" : nullLiteral);
    this.unwrapsFormulas = unwrapsFormulas;
  }

  /** A window that also takes the text out of a quoted {@code ="007"}, unless a sink wrote it. */
  public static Cell of(Syntax syntax, Spelling spelling) {
    return new Cell(syntax, spelling.nullLiteral(), spelling.escapeFormulas());
  }

  /** Shows a cell of the block's current record, and returns the array that holds its content. */
  public byte[] show(Block block, int index) {
    long cell = block.cell(index);
    from = Block.from(cell);
    to = Block.to(cell);
    quoted = (cell & Block.QUOTED) != 0;
    isNull = !quoted && (from == to || nullLiteral.is(block.bytes(), from, to));
    return (cell & Block.ESCAPED) == 0 ? block.bytes() : unescape(block.bytes());
  }

  /** As {@link #show}, as a string of at most about this length. */
  public String text(Block block, int index, int mostBytes) {
    byte[] bytes = show(block, index);
    return new String(bytes, from, Math.min(to - from, mostBytes), UTF_8);
  }

  public int from() {
    return from;
  }

  public int to() {
    return to;
  }

  public boolean isQuoted() {
    return quoted;
  }

  /** Whether the cell is unquoted, and is empty or the null literal. */
  public boolean isNull() {
    return isNull;
  }

  /** Whether the cell is Excel's {@code ="007"}, given the array that {@link #show} returned. */
  public boolean isTextFormula(byte[] shown) {
    return shown == scratch ? unwrapped : quoted && from >= 2 && shown[from - 2] == '=';
  }

  /** Whether any cell so far had a backslash before a quote that the syntax did not foresee. */
  public boolean metBackslashQuote() {
    return metLoneQuote;
  }

  private byte[] unescape(byte[] text) {
    if (scratch.length < to - from) {
      scratch = new byte[to - from + Long.SIZE];
    }
    int size = alwaysEscapes ? LONE_QUOTE : undouble(quote, text, from, to);
    if (size == LONE_QUOTE) {
      // The scanner lets a quote stand alone only behind an escape or a backslash.
      metLoneQuote |= !alwaysEscapes;
      size = escapes.undo(text, from, to, quoted, scratch);
    }
    unwrapped = unwrapsFormulas && quoted && Formulas.isText(scratch, size);
    from = 0;
    to = unwrapped ? undouble(Formulas.TEXT_QUOTE, scratch, 2, size - 1) : size;
    return scratch;
  }

  private int undouble(Token doubled, byte[] text, int start, int end) {
    int size = 0;
    for (int at = start; at < end; at++) {
      if (doubled.isAt(text, at, end)) {
        at += doubled.length();
        if (at == end || !doubled.isAt(text, at, end)) {
          return LONE_QUOTE;
        }
      }
      scratch[size++] = text[at];
    }
    return size;
  }
}
