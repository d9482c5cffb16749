package io.sluice.csv.scan;

import static io.sluice.csv.scan.SplitWatermark.END;
import static io.sluice.csv.scan.SplitWatermark.UNKNOWN;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.core.fs.Path;

/**
 * The enumerator's account of how far event time may go. Every split that no reader has yet, and
 * every file that is still growing, holds it at its first row. None of this is stored: a restored
 * job finds those rows again.
 */
final class ScanTime implements AutoCloseable {
  /** To a reader: its watermark must stay at or below this, until it is told another. */
  record Limit(long watermark) implements SourceEvent {}

  /** To all readers, while none has a split: the table's watermark. */
  record Reached(long watermark) implements SourceEvent {}

  /** From a reader: the last watermark of a split that it has finished. */
  record Finished(Path file, long watermark) implements SourceEvent {}

  private record Start(long watermark, String split) {}

  private final SplitStarts finder;
  private final boolean untilNow;
  private final Runnable onNews;
  private final Map<String, Start> pending = new HashMap<>();
  private final NavigableSet<Start> earliestFirst =
      new TreeSet<>(Comparator.comparingLong(Start::watermark).thenComparing(Start::split));
  private final Set<String> sought = new HashSet<>();
  private final Map<String, Long> growing = new HashMap<>();
  private long greatest = UNKNOWN;

  // Kept only in a run that reads until now.
  private final Set<Path> files = new HashSet<>();
  private final Map<Path, Long> fileEnds = new HashMap<>();
  private long lastFileStart = UNKNOWN;

  /**
   * @param untilNow whether a later run goes on from where this one ends
   * @param onNews called when starts have been found
   */
  ScanTime(SplitStarts finder, boolean untilNow, Runnable onNews) {
    this.finder = finder;
    this.untilNow = untilNow;
    this.onNews = onNews;
  }

  void addPending(List<FileSourceSplit> splits) {
    if (splits.isEmpty()) {
      return;
    }
    for (FileSourceSplit split : splits) {
      setStart(split.splitId(), UNKNOWN);
      sought.add(split.splitId());
      if (untilNow) {
        files.add(split.path());
      }
    }
    finder.find(
        splits,
        starts -> {
          splits.forEach(split -> found(split, starts.getOrDefault(split.splitId(), UNKNOWN)));
          onNews.run();
        });
  }

  private void found(FileSourceSplit split, long start) {
    sought.remove(split.splitId());
    if (pending.containsKey(split.splitId())) {
      setStart(split.splitId(), start);
    }
    if (split.offset() == 0 && start != END) {
      lastFileStart = Math.max(lastFileStart, start);
    }
  }

  private void setStart(String split, long watermark) {
    forget(split);
    Start start = new Start(watermark, split);
    pending.put(split, start);
    earliestFirst.add(start);
  }

  private void forget(String split) {
    Start start = pending.remove(split);
    if (start != null) {
      earliestFirst.remove(start);
    }
  }

  void assigned(Collection<FileSourceSplit> splits) {
    splits.forEach(split -> forget(split.splitId()));
  }

  /** Replaces the files that were listed, but may still be growing. */
  void setGrowing(List<FileSourceSplit> wholeFiles) {
    growing.clear();
    if (wholeFiles.isEmpty()) {
      return;
    }
    wholeFiles.forEach(file -> growing.put(file.splitId(), UNKNOWN));
    finder.find(
        wholeFiles,
        starts -> {
          // One that has no row yet may get any.
          starts.forEach((file, start) -> growing.replace(file, start == END ? UNKNOWN : start));
          onNews.run();
        });
  }

  void finished(Finished split) {
    greatest = Math.max(greatest, split.watermark());
    if (untilNow) {
      fileEnds.merge(split.file(), split.watermark(), Math::max);
    }
  }

  boolean knowsStartOf(FileSourceSplit split) {
    return !sought.contains(split.splitId());
  }

  boolean isSearching() {
    return finder.isBusy();
  }

  Limit limit() {
    // No reader may pass the watermark that the run will end with, which is at least this.
    boolean filesHold = untilNow && files.size() + growing.size() > 1;
    return new Limit(Math.min(firstUnread(), filesHold ? lastFileStart : END));
  }

  /**
   * The watermark once all splits are read. A run that reads until now ends with the lowest of its
   * files', since the next may bring the rest of one that is behind. A file that ends before
   * another begins, as Monday's does before Tuesday's, is not behind but complete.
   */
  Reached reached() {
    long read =
        fileEnds.values().stream()
            .filter(end -> end >= lastFileStart && end != UNKNOWN)
            .reduce(greatest, Math::min);
    return new Reached(Math.min(read, firstUnread()));
  }

  private long firstUnread() {
    long first = earliestFirst.isEmpty() ? END : earliestFirst.first().watermark();
    return growing.values().stream().reduce(first, Math::min);
  }

  @Override
  public void close() {
    finder.close();
  }
}
