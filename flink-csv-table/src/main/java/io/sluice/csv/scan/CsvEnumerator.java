package io.sluice.csv.scan;

import static java.util.Objects.requireNonNull;

import io.sluice.core.scan.ScanPlan;
import io.sluice.csv.read.FileVersion;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.SplitsAssignment;
import org.apache.flink.api.connector.source.SupportsBatchSnapshot;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.PendingSplitsCheckpoint;
import org.apache.flink.core.fs.Path;
import org.apache.flink.table.data.RowData;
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
  private final CsvSource.Listing listing;
  private final Deque<FileSourceSplit> pending;
  private final TakenFiles taken;
  private final boolean restored;
  private final @Nullable ScanTime time;
  private final Set<Integer> waiting = new LinkedHashSet<>();

  /** The new files that may still be growing, as they were at the last look. */
  private Map<Path, FileVersion> unsettled = Map.of();

  private boolean looksAgain;
  private ScanTime.@Nullable Reached announced;

  CsvEnumerator(
      SplitEnumeratorContext<FileSourceSplit> context,
      ScanSpec spec,
      ScanPlan plan,
      @Nullable PendingSplitsCheckpoint<FileSourceSplit> stored,
      CsvSource.Listing listing,
      @Nullable WatermarkStrategy<RowData> watermarks) {
    this.context = context;
    this.spec = spec;
    this.plan = plan;
    this.listing = listing;
    restored = stored != null;
    PendingSplitsCheckpoint<FileSourceSplit> state =
        stored != null ? stored : PendingSplitsCheckpoint.fromCollectionSnapshot(List.of());
    pending = new ArrayDeque<>(TakenFiles.pendingIn(state));
    taken = new TakenFiles(state, spec.changes());
    time =
        watermarks == null
            ? null
            : new ScanTime(
                new SplitStarts(spec, plan, watermarks, context::runInCoordinatorThread),
                listing == CsvSource.Listing.EACH_RUN,
                this::assign);
  }

  /** A bounded scan that is restored only compares the files with its state. */
  private void firstLook() throws IOException {
    if (listing != CsvSource.Listing.ONCE) {
      takeSettled(spec.wholeFiles(plan, false));
      looksAgain = listing == CsvSource.Listing.CONTINUOUS || !unsettled.isEmpty();
      return;
    } else if (!restored) {
      take(spec.wholeFiles(plan, true));
      return;
    }
    try {
      taken.newAmong(spec.wholeFiles(plan, false));
    } catch (FileNotFoundException e) {
      LOG.debug(
          "{} is gone, which matters only if some of it is still to be read",
          spec.files().path(),
          e);
    }
  }

  @Override
  public void start() {
    if (time != null) {
      time.addPending(List.copyOf(pending));
    }
    // Not sooner: Flink loses an error thrown while it restores a new job, which then never ends.
    try {
      firstLook();
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
    if (listing == CsvSource.Listing.CONTINUOUS) {
      long millis = requireNonNull(spec.monitorInterval()).toMillis();
      context.callAsync(
          () -> spec.wholeFiles(plan, false),
          this::looked,
          Math.min(millis, SECOND_LOOK.toMillis()),
          millis);
    } else if (looksAgain) {
      context.callAsync(
          () -> {
            Thread.sleep(SECOND_LOOK.toMillis());
            return spec.wholeFiles(plan, false);
          },
          this::looked);
    }
  }

  private void take(List<FileSourceSplit> files) {
    files.forEach(taken::add);
    List<FileSourceSplit> splits = spec.cut(files, context.currentParallelism());
    pending.addAll(splits);
    if (time != null) {
      time.addPending(splits);
    }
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
    if (time != null) {
      time.addPending(splits);
    }
    assign();
  }

  @Override
  public void addReader(int reader) {
    announced = null;
    if (time != null) {
      // For the splits that it was restored with.
      context.sendEventToSourceReader(reader, time.limit());
    }
  }

  @Override
  public void handleSourceEvent(int reader, SourceEvent event) {
    if (time != null && event instanceof ScanTime.Finished split) {
      time.finished(split);
    }
  }

  @Override
  public PendingSplitsCheckpoint<FileSourceSplit> snapshotState(long checkpointId) {
    return taken.stateWith(pending);
  }

  @Override
  public void close() {
    if (time != null) {
      time.close();
    }
  }

  private void looked(@Nullable List<FileSourceSplit> files, @Nullable Throwable error) {
    looksAgain = listing == CsvSource.Listing.CONTINUOUS;
    if (files == null) {
      LOG.warn(
          "Could not list {}; its new files wait for the next look", spec.files().path(), error);
    } else {
      takeSettled(files);
    }
    if (!looksAgain && !unsettled.isEmpty()) {
      LOG.warn("Still being written, and left to the next run: {}", unsettled.keySet());
    }
    assign();
  }

  /** A file is read once, so one that is still being copied must wait until it stops changing. */
  private void takeSettled(List<FileSourceSplit> files) {
    long restingSince = System.currentTimeMillis() - AT_REST.toMillis();
    Map<Path, FileVersion> changing = new HashMap<>();
    List<FileSourceSplit> settled = new ArrayList<>();
    List<FileSourceSplit> fresh = taken.newAmong(files);
    for (FileSourceSplit file : fresh) {
      FileVersion now = FileVersion.of(file);
      if (now.modifiedMillis() < restingSince || now.equals(unsettled.get(file.path()))) {
        settled.add(file);
      } else {
        changing.put(file.path(), now);
      }
    }
    unsettled = changing;
    take(settled);
    if (time != null) {
      time.setGrowing(fresh.stream().filter(file -> changing.containsKey(file.path())).toList());
    }
  }

  private void assign() {
    waiting.retainAll(context.registeredReaders().keySet());
    for (int reader : List.copyOf(waiting)) {
      if (!pending.isEmpty() && !waitsForStarts()) {
        waiting.remove(reader);
        assignTo(reader, nextSplits());
      }
    }
    boolean allRead = pending.isEmpty() && waiting.size() == context.currentParallelism();
    if (time != null && allRead && listing != CsvSource.Listing.ONCE) {
      announce(time.reached());
    }
    // The readers of a run until now all end with the same watermark.
    boolean timeIsOpen =
        time != null && listing == CsvSource.Listing.EACH_RUN && (!allRead || time.isSearching());
    if (pending.isEmpty() && !looksAgain && !timeIsOpen) {
      waiting.forEach(context::signalNoMoreSplits);
      waiting.clear();
    }
  }

  /** Of few splits each may be large, and time would stand still all through the first. */
  private boolean waitsForStarts() {
    return time != null
        && pending.size() <= FILES_PER_REQUEST
        && !time.knowsStartOf(pending.getFirst());
  }

  private void assignTo(int reader, List<FileSourceSplit> splits) {
    if (time != null) {
      time.assigned(splits);
      context.sendEventToSourceReader(reader, time.limit());
    }
    context.assignSplits(new SplitsAssignment<>(Map.of(reader, splits)));
  }

  private void announce(ScanTime.Reached reached) {
    if (announced == null || reached.watermark() > announced.watermark()) {
      announced = reached;
      waiting.forEach(reader -> context.sendEventToSourceReader(reader, reached));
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
