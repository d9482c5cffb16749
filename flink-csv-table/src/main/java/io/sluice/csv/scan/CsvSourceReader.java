package io.sluice.csv.scan;

import static java.util.Objects.requireNonNull;

import io.sluice.core.scan.ScanGate;
import io.sluice.core.scan.ScanPlan;
import io.sluice.csv.read.FileMetadata;
import io.sluice.csv.read.RawRecord;
import io.sluice.csv.read.RowReader;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.connector.base.source.reader.RecordEmitter;
import org.apache.flink.connector.base.source.reader.SingleThreadMultiplexSourceReaderBase;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.FileSourceSplitState;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/** Converts, on the task's thread, the records that {@link BlockFetcher} finds on its own. */
final class CsvSourceReader
    extends SingleThreadMultiplexSourceReaderBase<
        RawRecord, RowData, FileSourceSplit, FileSourceSplitState<FileSourceSplit>> {

  private final LastingFetcher fetcher;
  private final Emitter emitter;
  private final @Nullable ReaderTime time;

  CsvSourceReader(
      ScanSpec spec,
      ScanPlan plan,
      ScanGate<RawRecord> gate,
      @Nullable ReaderTime time,
      SourceReaderContext context) {
    this(
        new LastingFetcher(
            () -> new BlockFetcher(spec, plan.metadataKeys().contains(FileMetadata.LINE.key())),
            context.getConfiguration()),
        new Emitter(new RowReader(spec.table(), plan, gate)),
        time,
        context);
  }

  private CsvSourceReader(
      LastingFetcher fetcher,
      Emitter emitter,
      @Nullable ReaderTime time,
      SourceReaderContext context) {
    super(fetcher, emitter, context.getConfiguration(), context);
    this.fetcher = fetcher;
    this.emitter = emitter;
    this.time = time;
  }

  @Override
  public void start() {
    requestIfIdle();
  }

  @Override
  public InputStatus pollNext(ReaderOutput<RowData> output) throws Exception {
    if (emitter.output != output) {
      emitter.output = output;
      if (time != null) {
        time.emitTo(output);
      }
    }
    return super.pollNext(output);
  }

  @Override
  public void addSplits(List<FileSourceSplit> splits) {
    super.addSplits(splits);
    if (time != null) {
      time.splitsAdded(splits.size());
    }
  }

  @Override
  public void handleSourceEvents(SourceEvent event) {
    if (time != null) {
      time.handle(event);
    }
  }

  @Override
  public void notifyNoMoreSplits() {
    fetcher.endOnceIdle();
    super.notifyNoMoreSplits();
  }

  @Override
  protected void onSplitFinished(Map<String, FileSourceSplitState<FileSourceSplit>> finished) {
    if (time != null) {
      for (FileSourceSplitState<FileSourceSplit> split : finished.values()) {
        context.sendSourceEventToCoordinator(
            new ScanTime.Finished(split.toFileSourceSplit().path(), time.splitFinished()));
      }
    }
    requestIfIdle();
  }

  @Override
  protected FileSourceSplitState<FileSourceSplit> initializedState(FileSourceSplit split) {
    return new FileSourceSplitState<>(split);
  }

  @Override
  protected FileSourceSplit toSplitType(String id, FileSourceSplitState<FileSourceSplit> state) {
    return state.toFileSourceSplit();
  }

  private void requestIfIdle() {
    if (getNumberOfCurrentlyAssignedSplits() == 0) {
      context.sendSplitRequest();
    }
  }

  /** Writes to the reader's own output, since {@link ReaderTime} keeps the splits' time. */
  private static final class Emitter
      implements RecordEmitter<RawRecord, RowData, FileSourceSplitState<FileSourceSplit>> {
    private final RowReader rows;
    @Nullable SourceOutput<RowData> output;

    Emitter(RowReader rows) {
      this.rows = rows;
    }

    @Override
    public void emitRecord(
        RawRecord record,
        SourceOutput<RowData> ofSplit,
        FileSourceSplitState<FileSourceSplit> state)
        throws IOException {
      RowData row = rows.read(record);
      if (row != null) {
        requireNonNull(output).collect(row);
      }
      state.setOffset(record.block().nextOffset());
    }
  }
}
