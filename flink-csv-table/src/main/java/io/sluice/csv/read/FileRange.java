package io.sluice.csv.read;

import io.sluice.csv.layout.Layout;
import io.sluice.csv.layout.TotalsRow;
import io.sluice.csv.text.Block;
import io.sluice.csv.text.MalformedText;
import io.sluice.csv.text.RecordBoundary;
import io.sluice.csv.text.RecordScanner;
import java.io.Closeable;
import java.io.IOException;
import org.apache.flink.annotation.Internal;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.util.CheckpointedPosition;

/** The records of a file that begin within a split, block by block. */
@Internal
public final class FileRange implements Closeable {
  private static final int BLOCK_BYTES = 256 << 10;
  private static final long NOTHING = Long.MAX_VALUE;

  private final CsvFile file;
  private final FileSourceSplit split;
  private final long start;
  private final long end;
  private final RecordScanner scanner;
  private boolean done;
  private volatile long firstLine;

  public FileRange(CsvFile file, FileSourceSplit split) throws IOException {
    this.file = file;
    this.split = split;
    Layout layout = file.layout();
    // Only the file itself shows a byte-order mark. If that rules splitting out, the first split
    // reads it all.
    boolean splits = file.text().isSeekable() && layout.syntax().hasDistinctLineEnds();
    long splitEnd = split.offset() + split.length();
    end = splits && splitEnd < split.fileSize() ? splitEnd : Long.MAX_VALUE;
    if (split.getReaderPosition().isPresent()) {
      start = split.getReaderPosition().get().getOffset();
    } else if (split.offset() == 0) {
      start = layout.dataOffset();
    } else {
      start = splits ? firstRecord() : NOTHING;
    }
    done = start >= end;
    scanner = file.text().scan(start, layout.syntax(), (int) Math.min(BLOCK_BYTES, blockBytes()));
  }

  public CsvFile file() {
    return file;
  }

  public FileSourceSplit split() {
    return split;
  }

  /** The split with its first record's place, so that another range of it need not search. */
  public FileSourceSplit placedSplit() {
    return split.updateWithCheckpointedPosition(new CheckpointedPosition(start, 0));
  }

  /** Replaces the block's records with the next ones. False at the end of the range. */
  public boolean fill(Block block) throws IOException {
    return fill(block, true);
  }

  /** As {@link #fill(Block)}, for a look that bytes which are not UTF-8 do no harm. */
  public boolean fillUnchecked(Block block) throws IOException {
    return fill(block, false);
  }

  private boolean fill(Block block, boolean checksUtf8) throws IOException {
    try {
      if (done || !scanner.fill(block)) {
        return false;
      }
      if (checksUtf8) {
        block.requireUtf8();
      }
      done = block.endAt(end) || scanner.isAtEnd();
      TotalsRow totals = file.totals();
      if (totals != null && totals.moveTo(block)) {
        totals.leaveOut(block, () -> new RawRecord(this, block).line());
        done = true;
      }
      block.rewind();
      return true;
    } catch (MalformedText e) {
      throw e.in(file.text(), firstLine());
    }
  }

  /** Whether it is known that no block is left. */
  public boolean isDone() {
    return done;
  }

  /** The line from which this range's blocks count theirs. */
  public long firstLine() throws IOException {
    if (firstLine == 0) {
      firstLine = file.lineAt(start);
    }
    return firstLine;
  }

  @Override
  public void close() throws IOException {
    scanner.close();
  }

  private long blockBytes() {
    return file.text().isSeekable() ? Math.max(split.length() + 1, 1 << 10) : BLOCK_BYTES;
  }

  private long firstRecord() throws IOException {
    Layout layout = file.layout();
    try {
      return RecordBoundary.firstFrom(
          file.text(), layout.syntax(), layout.dataOffset(), split.offset());
    } catch (MalformedText e) {
      throw e.in(file.text(), layout.dataLine());
    }
  }
}
