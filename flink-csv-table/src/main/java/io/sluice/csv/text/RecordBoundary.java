package io.sluice.csv.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.csv.options.Syntax;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import org.apache.flink.annotation.Internal;

/**
 * Finds where records begin in the middle of a file, exactly and without reading it from the start.
 *
 * <p>A line begins either a record or the rest of a quoted cell. Both readings are followed from a
 * line a little before the wanted offset. Where they agree on the answer, it does not matter which
 * was true. A reading that ends in an unclosed quote or an oversized record drops out: were it
 * true, the reader of that record would fail the query. If the two disagree, the search starts
 * again from further back, at worst from the first record.
 */
@Internal
public final class RecordBoundary {
  private static final long FIRST_DISTANCE = 16 << 10;
  private static final int GROWTH = 8;
  private static final int BLOCK_BYTES = 64 << 10;
  private static final long UNKNOWN = -1;
  private static final long END = Long.MAX_VALUE;

  private final FileText file;
  private final Syntax syntax;
  private final long target;

  private RecordBoundary(FileText file, Syntax syntax, long target) {
    this.file = file;
    this.syntax = syntax;
    this.target = target;
  }

  /**
   * The offset of the first record that begins at or after the target, or {@link Long#MAX_VALUE}.
   *
   * @param known an offset at which a record begins
   * @throws MalformedText with lines counted from {@code known}
   */
  public static long firstFrom(FileText file, Syntax syntax, long known, long target)
      throws IOException {
    return new RecordBoundary(file, syntax, target).search(known, FIRST_DISTANCE);
  }

  /** As {@link #firstFrom}, looking back this far at first. */
  static long firstFrom(FileText file, Syntax syntax, long known, long target, long distance)
      throws IOException {
    return new RecordBoundary(file, syntax, target).search(known, distance);
  }

  private long search(long known, long firstDistance) throws IOException {
    for (long distance = firstDistance; target - distance > known; distance *= GROWTH) {
      long line = lineAfter(target - distance);
      long found = line == UNKNOWN ? UNKNOWN : followBothReadings(line);
      if (found != UNKNOWN) {
        return found;
      }
    }
    Block block = new Block();
    try (RecordScanner scanner = file.scan(known, syntax, BLOCK_BYTES)) {
      while (scanner.advance(block)) {
        if (block.offset() >= target) {
          return block.offset();
        }
      }
      return END;
    }
  }

  /** The start of a line between an offset and the target, whose line end before is not escaped. */
  private long lineAfter(long offset) throws IOException {
    Token escape = new Token(syntax.escape());
    Block block = new Block();
    try (RecordScanner lines = file.scan(offset, syntax.linesOnly())) {
      // The first line is cut, and may have lost the escape at its end.
      boolean more = lines.advance(block);
      while (more && lines.advance(block) && block.nextOffset() <= target) {
        int last = Math.max(block.start(), block.end() - escape.length());
        if (!escape.is(block.bytes(), last, block.end())) {
          return block.nextOffset();
        }
      }
      return UNKNOWN;
    } catch (MalformedText e) {
      return UNKNOWN;
    }
  }

  private long followBothReadings(long line) throws IOException {
    String lineEnd = syntax.lineDelimiter().isEmpty() ? "\n" : syntax.lineDelimiter();
    try (Reading outside = new Reading(line, "");
        Reading inside = new Reading(line, syntax.quote() + lineEnd)) {
      outside.advance();
      outside.reachTarget();
      if (syntax.quote().isEmpty() || !quoteFollows(line)) {
        return outside.start;
      }
      // Its first record is the one that began before the line.
      inside.advance();
      inside.advance();
      inside.reachTarget();
      if (outside.start == UNKNOWN || inside.start == UNKNOWN) {
        return Math.max(outside.start, inside.start);
      }
      return outside.start == inside.start ? outside.start : UNKNOWN;
    }
  }

  /**
   * Whether a quoted cell could end in time. Many files have no quote, which this finds quickly.
   */
  private boolean quoteFollows(long line) throws IOException {
    int quote = new Token(syntax.quote()).first() & 0xFF;
    byte[] bytes = new byte[BLOCK_BYTES];
    try (InputStream in = file.open(line)) {
      int count = BLOCK_BYTES;
      for (long left = syntax.maxRecordBytes(); left >= 0 && count == BLOCK_BYTES; left -= count) {
        count = in.readNBytes(bytes, 0, BLOCK_BYTES);

        if (new String(bytes, 0, count, ISO_8859_1).indexOf(quote) >= 0) {
          return true;
        }
      }
      return false;
    }
  }

  /** The records that follow from one assumption about a line. */
  private final class Reading implements Closeable {
    private final Block block = new Block();
    private final RecordScanner scanner;
    private long start;

    Reading(long line, String assumedBefore) {
      byte[] before = assumedBefore.getBytes(UTF_8);
      InputStream in = new SequenceInputStream(new ByteArrayInputStream(before), file.open(line));
      scanner = new RecordScanner(in, line - before.length, syntax, BLOCK_BYTES);
    }

    void reachTarget() throws IOException {
      while (start != UNKNOWN && start < target) {
        advance();
      }
    }

    void advance() throws IOException {
      try {
        if (start != UNKNOWN) {
          start = scanner.advance(block) ? block.offset() : END;
        }
      } catch (MalformedText e) {
        start = UNKNOWN;
      }
    }

    @Override
    public void close() throws IOException {
      scanner.close();
    }
  }
}
