package io.sluice.csv.scan;

import io.sluice.csv.read.CsvFile;
import io.sluice.csv.read.FileRange;
import io.sluice.csv.read.RawRecord;
import io.sluice.csv.text.Block;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.flink.connector.base.source.reader.RecordsWithSplitIds;
import org.apache.flink.connector.base.source.reader.splitreader.SplitReader;
import org.apache.flink.connector.base.source.reader.splitreader.SplitsChange;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.jspecify.annotations.Nullable;

/** Reads splits one after the other, and finds their records and cells. */
final class BlockFetcher implements SplitReader<RawRecord, FileSourceSplit> {
  private static final int LARGEST_REUSED_BLOCK = 1 << 20;

  private final ScanSpec spec;
  private final boolean needsLines;
  private final Queue<FileSourceSplit> splits = new ArrayDeque<>();
  private final Queue<Block> spareBlocks = new ConcurrentLinkedQueue<>();
  private @Nullable CsvFile file;
  private @Nullable FileRange range;

  /**
   * @param needsLines whether to count the lines before each split here, and not hold up the task
   */
  BlockFetcher(ScanSpec spec, boolean needsLines) {
    this.spec = spec;
    this.needsLines = needsLines;
  }

  @Override
  public RecordsWithSplitIds<RawRecord> fetch() throws IOException {
    if (range == null) {
      range = open(splits.remove());
    }
    FileRange current = range;
    Block block = Objects.requireNonNullElseGet(spareBlocks.poll(), Block::new);
    boolean filled = current.fill(block);
    if (filled && needsLines) {
      current.firstLine();
    }
    boolean last = !filled || current.isDone();
    if (last) {
      close();
      spec.changes().afterReading(current.file());
    }
    return new Fetched(new RawRecord(current, block), filled, last);
  }

  @Override
  public void handleSplitsChanges(SplitsChange<FileSourceSplit> change) {
    splits.addAll(change.splits());
  }

  /** Only one split is read at a time, so there is none to favour while another is paused. */
  @Override
  public void pauseOrResumeSplits(
      Collection<FileSourceSplit> toPause, Collection<FileSourceSplit> toResume) {}

  @Override
  public void wakeUp() {}

  @Override
  public void close() throws IOException {
    if (range != null) {
      range.close();
      range = null;
    }
  }

  private FileRange open(FileSourceSplit split) throws IOException {
    if (file == null || !file.text().path().equals(split.path())) {
      file = new CsvFile(split.path(), spec.table());
    }
    spec.changes().beforeReading(file, split);
    return new FileRange(file, split);
  }

  private final class Fetched implements RecordsWithSplitIds<RawRecord> {
    private final RawRecord record;
    private final boolean last;
    private boolean unread;

    Fetched(RawRecord record, boolean filled, boolean last) {
      this.record = record;
      this.unread = filled;
      this.last = last;
    }

    @Override
    public @Nullable String nextSplit() {
      String id = unread ? splitId() : null;
      unread = false;
      return id;
    }

    @Override
    public @Nullable RawRecord nextRecordFromSplit() {
      return record.block().next() ? record : null;
    }

    @Override
    public Set<String> finishedSplits() {
      return last ? Set.of(splitId()) : Set.of();
    }

    @Override
    public void recycle() {
      if (record.block().bytes().length <= LARGEST_REUSED_BLOCK) {
        spareBlocks.add(record.block());
      }
    }

    private String splitId() {
      return record.range().split().splitId();
    }
  }
}
