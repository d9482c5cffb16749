package io.sluice.csv.scan;

import io.sluice.core.scan.ScanPlan;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.SplitsAssignment;
import org.apache.flink.api.connector.source.SupportsBatchSnapshot;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.PendingSplitsCheckpoint;
import org.apache.flink.core.fs.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Hands out splits in the order of their paths, as readers ask for them, and watches for new files.
 */
final class CsvEnumerator
    implements SplitEnumerator<FileSourceSplit, PendingSplitsCheckpoint<FileSourceSplit>>,
        SupportsBatchSnapshot {
  private static final Logger LOG = LoggerFactory.getLogger(CsvEnumerator.class);

  // Small files go out several at a time, since a request takes longer than reading one.
  private static final int FILES_PER_REQUEST = 64;
  private static final long BYTES_PER_REQUEST = 4 << 20;

  /** So that a file written just before the start does not wait a whole interval. */
  private static final Duration SECOND_LOOK = Duration.ofSeconds(1);

  private static final Duration AT_REST = Duration.ofSeconds(5);

  private final SplitEnumeratorContext<FileSourceSplit> context;
  private final ScanSpec spec;
  private final ScanPlan plan;
  private final @Nullable Duration interval;
  private final Deque<FileSourceSplit> pending;
  private final Set<Path> taken;
  private final Set<Integer> waiting = new LinkedHashSet<>();
  private Map<Path, Long> lastSizes = Map.of();

  /**
   * @param interval null where no more files are to come
   */
  CsvEnumerator(
      SplitEnumeratorContext<FileSourceSplit> context,
      ScanSpec spec,
      ScanPlan plan,
      PendingSplitsCheckpoint<FileSourceSplit> state,
      @Nullable Duration interval) {
    this.context = context;
    this.spec = spec;
    this.plan = plan;
    this.interval = interval;
    pending = new ArrayDeque<>(state.getSplits());
    taken = new HashSet<>(state.getAlreadyProcessedPaths());
  }

  @Override
  public void start() {
    if (interval != null) {
      long millis = interval.toMillis();
      context.callAsync(
          () -> spec.wholeFiles(plan, false),
          this::discovered,
          Math.min(millis, SECOND_LOOK.toMillis()),
          millis);
    }
  }

  void addNew(List<FileSourceSplit> files) {
    List<FileSourceSplit> fresh = files.stream().filter(file -> taken.add(file.path())).toList();
    pending.addAll(spec.cut(fresh, context.currentParallelism()));
  }

  @Override
  public void handleSplitRequest(int reader, @Nullable String host) {
    waiting.add(reader);
    assign();
  }

  @Override
  public void addSplitsBack(List<FileSourceSplit> splits, int reader) {
    waiting.remove(reader);
    for (int i = splits.size() - 1; i >= 0; i--) {
      pending.addFirst(splits.get(i));
    }
    assign();
  }

  @Override
  public void addReader(int reader) {}

  @Override
  public PendingSplitsCheckpoint<FileSourceSplit> snapshotState(long checkpointId) {
    return PendingSplitsCheckpoint.fromCollectionSnapshot(pending, taken);
  }

  @Override
  public void close() {}

  /** A file is read once, so one that is still being copied must wait until it stops growing. */
  void discovered(@Nullable List<FileSourceSplit> files, @Nullable Throwable error) {
    if (files == null) {
      LOG.warn("Could not list {}; trying again in {}", spec.files().path(), interval, error);
      return;
    }
    long restingSince = System.currentTimeMillis() - AT_REST.toMillis();
    Map<Path, Long> sizes = new HashMap<>();
    List<FileSourceSplit> complete = new ArrayList<>();
    for (FileSourceSplit file : files) {
      if (!taken.contains(file.path())) {
        sizes.put(file.path(), file.fileSize());
        if (file.fileModificationTime() < restingSince
            || lastSizes.getOrDefault(file.path(), -1L) == file.fileSize()) {
          complete.add(file);
        }
      }
    }
    lastSizes = sizes;
    addNew(complete);
    assign();
  }

  private void assign() {
    waiting.retainAll(context.registeredReaders().keySet());
    for (int reader : List.copyOf(waiting)) {
      if (!pending.isEmpty()) {
        waiting.remove(reader);
        context.assignSplits(new SplitsAssignment<>(Map.of(reader, nextSplits())));
      } else if (interval == null) {
        waiting.remove(reader);
        context.signalNoMoreSplits(reader);
      }
    }
  }

  private List<FileSourceSplit> nextSplits() {
    int most = Math.min(FILES_PER_REQUEST, pending.size() / context.currentParallelism() / 2);
    List<FileSourceSplit> splits = new ArrayList<>();
    long bytes = 0;
    do {
      bytes += pending.getFirst().length();
      splits.add(pending.removeFirst());
    } while (splits.size() < most && bytes + pending.getFirst().length() <= BYTES_PER_REQUEST);
    return splits;
  }
}
