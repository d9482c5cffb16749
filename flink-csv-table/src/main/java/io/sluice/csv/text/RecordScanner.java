package io.sluice.csv.text;

import io.sluice.csv.options.CsvFormat;
import io.sluice.csv.options.Syntax;
import io.sluice.csv.text.Block.Flaw;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import org.apache.flink.annotation.Internal;

/**
 * Cuts UTF-8 text into blocks of whole records, and finds their cells. Comments are left out.
 *
 * <p>A quote counts only at the start of a cell. After spaces or Excel's {@code =} there, it counts
 * only if it is closed on the same line, at the cell's end. So each line that no escape precedes
 * begins either a record or the rest of a quoted cell, which {@link RecordBoundary} relies on.
 *
 * <p>A quoted cell that would be broken is read again as Spark writes it, with a backslash before
 * each of its quotes. That too holds only if it is closed on the same line.
 */
@Internal
public final class RecordScanner implements Closeable {
  private static final int INCOMPLETE = -1;
  private static final int NOT_QUOTED = -2;
  private static final int GROWTH = 4;
  private static final int RUN_CELLS = 64;

  private final RewindableInput in;
  private final Token delimiter;

  /** The delimiter's byte if that alone is sure to be it, and otherwise no byte's value. */
  private final int loneDelimiter;

  private final Token lineEnd;
  private final Token quote;
  private final Token escape;
  private final Token comment;
  private final boolean backslashQuotes;
  private final boolean trimsSpaces;
  private final Marks marks;
  private final int lookahead;
  private final int maxRecordBytes;
  private final int blockBytes;
  private long offset;
  private long linesPassed;
  private boolean atEnd;

  // The block in hand.
  private byte[] text = {};
  private int limit;
  private boolean ended;

  /** From here on, a token could be cut off by the end of the block. */
  private int unsure;

  private int lines;
  private long flags;
  private int closingQuote;
  private Flaw flaw = Flaw.NONE;

  /**
   * @param offset where in the file's text the stream begins, which must be at a record
   */
  public RecordScanner(InputStream in, long offset, Syntax syntax, int blockBytes) {
    this.in = new RewindableInput(in);
    this.offset = offset;
    this.blockBytes = blockBytes;
    delimiter = new Token(syntax.delimiter());
    lineEnd = new Token(syntax.lineDelimiter());
    boolean lone = delimiter.length() == 1 && syntax.hasDistinctLineEnds();
    loneDelimiter = lone ? delimiter.first() : Integer.MAX_VALUE;
    quote = new Token(syntax.quote());
    escape = new Token(syntax.escape());
    comment = new Token(syntax.commentPrefix());
    backslashQuotes = syntax.backslashQuotes();
    trimsSpaces = syntax.trimsSpaces();
    marks = new Marks(delimiter, lineEnd, quote, escape);
    lookahead = 2 + delimiter.length() + lineEnd.length() + 2 * quote.length() + escape.length();
    maxRecordBytes = syntax.maxRecordBytes();
  }

  /** Moves the block to its next record, and refills it as needed. False at the end of the text. */
  public boolean advance(Block block) throws IOException {
    while (!block.next()) {
      if (!fill(block)) {
        return false;
      }
    }
    return true;
  }

  /** Replaces the block's records with the next ones. False at the end of the text. */
  public boolean fill(Block block) throws IOException {
    int mostBytes = maxRecordBytes + 2 * lookahead;
    limit = 0;
    int wanted = blockBytes;
    while (true) {
      text = block.room(wanted + Marks.PADDING);
      limit += in.read(text, limit, wanted - limit);
      ended = limit < wanted;
      int size = scanBlock(block);
      if (size > 0 || limit == 0) {
        in.rewind(text, size, limit);
        offset += size;
        linesPassed += lines;
        atEnd = ended && size == limit;
        return size > 0;
      } else if (ended) {
        throw MalformedText.unclosedQuote(linesPassed);
      } else if (wanted >= mostBytes) {
        throw MalformedText.tooLong(linesPassed, maxRecordBytes);
      }
      long larger = (long) wanted * GROWTH;
      wanted = larger >= maxRecordBytes ? mostBytes : (int) larger;
    }
  }

  /** Where in the file's text the next block begins. */
  public long offset() {
    return offset;
  }

  /** Whether the blocks so far are known to hold all of the text. */
  public boolean isAtEnd() {
    return atEnd;
  }

  /** The count of line ends in all the blocks so far. */
  public long linesPassed() {
    return linesPassed;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }

  /** Returns the size of the whole records that were found. */
  private int scanBlock(Block block) throws MalformedText {
    block.reset(offset, linesPassed);
    marks.find(text, limit);
    unsure = ended ? Integer.MAX_VALUE : limit - lookahead;
    lines = 0;
    int start = 0;
    while (start < Math.min(limit, blockBytes)) {
      int line = lines;
      boolean isComment = comment.isAt(text, start, limit);
      int end = isComment ? scanLine(start) : scanRecord(block, start);
      if (start == 0 && end > maxRecordBytes) {
        throw MalformedText.tooLong(linesPassed, maxRecordBytes);
      } else if (end == INCOMPLETE || end - start > maxRecordBytes) {
        // The next block begins with it, so a fault never hides the records before it.
        lines = line;
        break;
      } else if (!isComment) {
        block.addRecord(start, end, line, flaw);
      }
      start = end == limit ? end : passCharacter(end);
    }
    block.seal(start, lines);
    if (trimsSpaces) {
      block.trimCells();
    }
    return start;
  }

  private int scanLine(int start) {
    int at = marks.next(start);
    while (at < limit && lineEndLength(at) == 0) {
      at = marks.next(at + 1);
    }
    return at >= unsure ? INCOMPLETE : at;
  }

  /** Adds a record's cells, and returns where it ends. */
  private int scanRecord(Block block, int start) {
    flaw = Flaw.NONE;
    int at = start;
    while (true) {
      at = scanCell(block, scanBareCells(block, at));
      if (at == INCOMPLETE) {
        return at;
      }
      if (block.dropCellsPast(CsvFormat.MAX_CELLS)) {
        note(Flaw.TOO_MANY_CELLS);
      }
      if (at == limit || lineEndLength(at) > 0) {
        return at;
      }
      at += delimiter.length();
    }
  }

  /**
   * Adds the cells whose first mark is the delimiter after them, which are most, and returns where
   * the next one begins.
   */
  private int scanBareCells(Block block, int start) {
    int from = start;
    int index = start >>> 6;
    long ahead = marks.word(index) & (-1L << start);
    long[] cells = block.cellRoom(RUN_CELLS);
    int used = block.cellsUsed();
    for (int last = used + RUN_CELLS; used < last; used++) {
      while (ahead == 0) {
        ahead = marks.word(++index);
      }
      int at = (index << 6) + Long.numberOfTrailingZeros(ahead);
      if (text[at] != loneDelimiter || at == limit) {
        break;
      }
      cells[used] = Block.cell(from, at);
      from = at + 1;
      ahead &= ahead - 1;
    }
    block.useCells(used);
    return from;
  }

  /** Adds a cell, and returns the index of what ends it. */
  private int scanCell(Block block, int start) {
    flags = 0;
    int at = start;
    while (true) {
      at = marks.next(at);
      if (at >= unsure) {
        return INCOMPLETE;
      } else if (endsCell(at)) {
        block.addCell(start, at, flags);
        return at;
      } else if (quote.isAt(text, at, limit) && opensQuotes(start, at)) {
        int end = scanQuoted(block, at + quote.length(), at > start);
        if (end != NOT_QUOTED) {
          return end;
        }
        flags = 0;
        at++;
      } else {
        at = passText(at);
      }
    }
  }

  /** As {@link #scanCell}, from just after the opening quote. */
  private int scanQuoted(Block block, int from, boolean padded) {
    int firstLine = lines;
    int end = closeQuotes(from, padded, backslashQuotes);
    if (end == INCOMPLETE) {
      return end;
    } else if (end != NOT_QUOTED && endsCell(end)) {
      block.addCell(from, closingQuote, flags | Block.QUOTED);
      return end;
    }
    int lastLine = lines;
    lines = firstLine;
    int other = escape.length() > 0 || backslashQuotes ? NOT_QUOTED : closeQuotes(from, true, true);
    if (other == INCOMPLETE) {
      return other;
    } else if (other != NOT_QUOTED && endsCell(other)) {
      block.addCell(from, closingQuote, flags | Block.QUOTED);
      return other;
    } else if (padded || end == NOT_QUOTED) {
      return padded ? NOT_QUOTED : INCOMPLETE;
    }
    lines = lastLine;
    note(lines > firstLine ? Flaw.RUNAWAY_QUOTE : Flaw.TEXT_AFTER_QUOTE);
    return scanRest(block, from, end);
  }

  /** Finds the {@link #closingQuote}, and returns the index after it and the spaces that follow. */
  private int closeQuotes(int from, boolean onThisLine, boolean backslashes) {
    int firstLine = lines;
    flags = backslashes ? Block.ESCAPED : 0;
    int at = marks.next(from);
    while (true) {
      if (at >= unsure) {
        return INCOMPLETE;
      } else if (at == limit || (onThisLine && (lines > firstLine || lineEndLength(at) > 0))) {
        return NOT_QUOTED;
      } else if (!quote.isAt(text, at, limit) || (backslashes && followsBackslash(from, at))) {
        at = marks.next(passText(at));
      } else if (at + quote.length() < limit && quote.isAt(text, at + quote.length(), limit)) {
        flags = Block.ESCAPED;
        at = marks.next(at + 2 * quote.length());
      } else {
        break;
      }
    }
    closingQuote = at;
    int end = at + quote.length();
    while (!endsCell(end) && text[end] == ' ') {
      end++;
    }
    return end >= unsure ? INCOMPLETE : end;
  }

  /** Adds a cell with text after its closing quote, in which no further quote counts. */
  private int scanRest(Block block, int from, int rest) {
    int at = marks.next(rest);
    while (at < unsure && !endsCell(at)) {
      at = marks.next(passText(at));
    }
    if (at >= unsure) {
      return INCOMPLETE;
    }
    block.addCell(from, at, 0);
    return at;
  }

  /** Passes a character of a cell, or an escape and its character. */
  private int passText(int at) {
    if (escape.isAt(text, at, limit) && at + escape.length() < limit) {
      flags = Block.ESCAPED;
      return passCharacter(at + escape.length());
    }
    return passCharacter(at);
  }

  /** Passes one byte, or a whole line end, which it counts. */
  private int passCharacter(int at) {
    int length = lineEndLength(at);
    if (length == 0) {
      return at + 1;
    }
    lines++;
    return at + length;
  }

  private boolean endsCell(int at) {
    return at == limit || delimiter.isAt(text, at, limit) || lineEndLength(at) > 0;
  }

  private int lineEndLength(int at) {
    if (lineEnd.length() > 0) {
      return lineEnd.isAt(text, at, limit) ? lineEnd.length() : 0;
    } else if (text[at] == '\r') {
      return at + 1 < limit && text[at + 1] == '\n' ? 2 : 1;
    }
    return text[at] == '\n' ? 1 : 0;
  }

  private boolean opensQuotes(int start, int at) {
    return onlySpaces(start, at)
        || (text[at - 1] == '=' && text[at] == '"' && onlySpaces(start, at - 1));
  }

  private boolean followsBackslash(int from, int at) {
    int first = at;
    while (first > from && text[first - 1] == '\\') {
      first--;
    }
    return (at - first) % 2 == 1;
  }

  private boolean onlySpaces(int from, int to) {
    int at = to;
    while (at > from && text[at - 1] == ' ') {
      at--;
    }
    return at == from;
  }

  private void note(Flaw found) {
    flaw = found.compareTo(flaw) > 0 ? found : flaw;
  }
}
