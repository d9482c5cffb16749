package io.sluice.csv.layout;

import io.sluice.csv.options.Syntax;
import io.sluice.csv.text.Block;
import io.sluice.csv.text.FileText;
import io.sluice.csv.text.MalformedText;
import io.sluice.csv.text.RecordScanner;
import java.io.IOException;
import org.apache.flink.annotation.Internal;

/**
 * Tells the rows of bare delimiters that a spreadsheet leaves below its data from rows of NULLs.
 * They are the ones that only such rows follow, up to a final line end. The sink leaves that line
 * end out where its last row is all NULL. For one thread at a time.
 */
@Internal
public final class SpareRows {
  private static final int LOOK_AHEAD_BYTES = 4 << 20;

  private final FileText file;
  private final Syntax syntax;
  private long seenFrom;
  private long seenUntil;
  private long firstSpare = Long.MAX_VALUE;

  public SpareRows(FileText file, Syntax syntax) {
    this.file = file;
    this.syntax = syntax;
  }

  /** Whether the row of bare delimiters at this offset is a spare one. */
  public boolean includes(long offset) throws IOException {
    if (offset < firstSpare && (offset < seenFrom || offset >= seenUntil)) {
      lookAhead(offset);
    }
    return offset >= firstSpare;
  }

  private void lookAhead(long from) throws IOException {
    seenFrom = from;
    seenUntil = Long.MAX_VALUE;
    long afterData = from;
    Block block = new Block();
    try (RecordScanner scanner = file.scan(from, syntax)) {
      while (scanner.advance(block)) {
        if (!block.isBlank() && (!block.isBare() || block.isUnterminated())) {
          afterData = block.nextOffset();
          // Any other file would have to be read from its start again for the next look.
          if (file.isSeekable() && afterData > from + LOOK_AHEAD_BYTES) {
            seenUntil = afterData;
            return;
          }
        }
      }
      firstSpare = afterData;
    } catch (MalformedText e) {
      // What follows is not bare, and the scan reports it when it gets there.
      firstSpare = Long.MAX_VALUE;
    }
  }
}
