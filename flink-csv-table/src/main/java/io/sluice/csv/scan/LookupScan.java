package io.sluice.csv.scan;

import static java.util.Objects.requireNonNull;

import io.sluice.core.scan.BadRecordException;
import io.sluice.core.scan.ScanPlan;
import io.sluice.csv.read.FileVersion;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.apache.flink.api.common.io.GenericInputFormat;
import org.apache.flink.api.common.io.NonParallelInput;
import org.apache.flink.core.io.GenericInputSplit;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.jspecify.annotations.Nullable;

/**
 * Fills the cache of a lookup join. Its files are meant to be replaced while the job runs, so a
 * load that one changes under is made again, and Flink gets no row until a load is whole.
 */
final class LookupScan extends GenericInputFormat<RowData> implements NonParallelInput {
  private static final long serialVersionUID = 1L;
  private static final int ATTEMPTS = 100;
  private static final long PAUSE_MILLIS = 200;

  private final ScanSpec spec;
  private final ScanPlan plan;
  private transient @Nullable Queue<RowData> rows;

  LookupScan(ScanSpec spec, ScanPlan plan) {
    this.spec = spec;
    this.plan = plan;
  }

  @Override
  public void open(GenericInputSplit split) throws IOException {
    rows = null;
    for (int attempt = 1; rows == null; attempt++) {
      List<FileVersion> before = versions();
      try {
        rows = load(split);
      } catch (IOException | BadRecordException e) {
        if (attempt == ATTEMPTS || versions().equals(before)) {
          throw e;
        }
        pause();
      }
    }
  }

  @Override
  public boolean reachedEnd() {
    return requireNonNull(rows).isEmpty();
  }

  @Override
  public @Nullable RowData nextRecord(@Nullable RowData reuse) {
    return requireNonNull(rows).poll();
  }

  @Override
  public void close() {
    rows = null;
  }

  private Queue<RowData> load(GenericInputSplit split) throws IOException {
    RowDataSerializer copier = new RowDataSerializer(plan.producedType());
    Queue<RowData> loaded = new ArrayDeque<>();
    SequentialScan scan = new SequentialScan(spec, plan);
    try (Closeable unused = scan::close) {
      scan.open(split);
      while (!scan.reachedEnd()) {
        loaded.add(copier.copy(requireNonNull(scan.nextRecord(null))));
      }
    }
    return loaded;
  }

  private List<FileVersion> versions() throws IOException {
    return spec.wholeFiles(plan, false).stream().map(FileVersion::of).toList();
  }

  private static void pause() throws InterruptedIOException {
    try {
      Thread.sleep(PAUSE_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }
}
