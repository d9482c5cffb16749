package io.sluice.csv.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.csv.options.Syntax;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** A window on one cell's content, with its doubled quotes and escapes undone. */
@Internal
public final class Cell {
  private final Token quote;
  private final Token escape;
  private final Token nullLiteral;
  private byte[] scratch = {};

  private int from;
  private int to;
  private boolean quoted;
  private boolean isNull;

  public Cell(Syntax syntax, @Nullable String nullLiteral) {
    quote = new Token(syntax.quote());
    escape = new Token(syntax.escape());
    this.nullLiteral = new Token(nullLiteral == null ? "" : nullLiteral);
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

  private byte[] unescape(byte[] text) {
    if (scratch.length < to - from) {
      scratch = new byte[to - from + Long.SIZE];
    }
    int size = 0;
    for (int at = from; at < to; at++) {
      if (escape.isAt(text, at, to) && at + escape.length() < to) {
        at += escape.length();
        scratch[size++] = escaped(text[at]);
      } else {
        if (quoted && quote.isAt(text, at, to)) {
          at += quote.length();
        }
        scratch[size++] = text[at];
      }
    }
    from = 0;
    to = size;
    return scratch;
  }

  private static byte escaped(byte character) {
    return switch (character) {
      case 'n' -> '\n';
      case 'r' -> '\r';
      case 't' -> '\t';
      case '0' -> 0;
      default -> character;
    };
  }
}
