package io.sluice.csv.scan;

import static java.util.Objects.requireNonNull;

import io.sluice.core.scan.ScanGate;
import io.sluice.core.scan.ScanPlan;
import io.sluice.csv.read.CsvFile;
import io.sluice.csv.read.FileRange;
import io.sluice.csv.read.RawRecord;
import io.sluice.csv.read.RowReader;
import io.sluice.csv.text.Block;
import java.io.Closeable;
import java.io.IOException;
import java.util.Iterator;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.io.GenericInputFormat;
import org.apache.flink.api.common.io.NonParallelInput;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.core.io.GenericInputSplit;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/** Reads all of a table's files on one thread. */
@Internal
public final class SequentialScan extends GenericInputFormat<RowData> implements NonParallelInput {
  private static final long serialVersionUID = 1L;

  private final ScanSpec spec;
  private final ScanPlan plan;
  private transient @Nullable Run run;

  public SequentialScan(ScanSpec spec, ScanPlan plan) {
    this.spec = spec;
    this.plan = plan;
  }

  @Override
  public void open(GenericInputSplit split) throws IOException {
    run = new Run();
  }

  @Override
  public boolean reachedEnd() throws IOException {
    return !requireNonNull(run).hasNext();
  }

  @Override
  public @Nullable RowData nextRecord(@Nullable RowData reuse) throws IOException {
    return requireNonNull(run).take();
  }

  @Override
  public void close() throws IOException {
    if (run != null) {
      run.close();
    }
  }

  private final class Run implements Closeable {
    private final Iterator<FileSourceSplit> splits =
        spec.cut(spec.wholeFiles(plan, true), 1).iterator();
    private final ScanGate<RawRecord> gate =
        spec.gate(ScanPlan.NO_LIMIT, UnregisteredMetricsGroup.createSourceReaderMetricGroup());
    private final RowReader rows = new RowReader(spec.table(), plan, gate);
    private final Block block = new Block();
    private @Nullable RawRecord record;
    private @Nullable RowData next;

    Run() throws IOException {}

    boolean hasNext() throws IOException {
      while (next == null) {
        if (record != null && block.next()) {
          next = rows.read(record);
        } else if (record == null || !record.range().fill(block)) {
          if (record != null) {
            spec.changes().afterReading(record.range().file());
          }
          closeFile();
          if (!splits.hasNext()) {
            return false;
          }
          FileSourceSplit split = splits.next();
          CsvFile file = new CsvFile(split.path(), spec.table());
          spec.changes().beforeReading(file, split);
          record = new RawRecord(new FileRange(file, split), block);
        }
      }
      return true;
    }

    @Nullable RowData take() throws IOException {
      RowData row = hasNext() ? next : null;
      next = null;
      return row;
    }

    @Override
    public void close() throws IOException {
      try (gate) {
        closeFile();
      }
    }

    private void closeFile() throws IOException {
      if (record != null) {
        record.range().close();
        record = null;
      }
    }
  }
}
