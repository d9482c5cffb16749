package io.sluice.csv.scan;

import io.sluice.core.scan.ScanGate;
import io.sluice.core.scan.ScanPlan;
import io.sluice.csv.read.FileMetadata;
import io.sluice.csv.read.RawRecord;
import io.sluice.csv.read.RowReader;
import java.util.Map;
import org.apache.flink.api.connector.source.ReaderOutput;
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
  private @Nullable LingeringOutput output;

  CsvSourceReader(
      ScanSpec spec, ScanPlan plan, ScanGate<RawRecord> gate, SourceReaderContext context) {
    this(
        new LastingFetcher(
            () -> new BlockFetcher(spec, plan.metadataKeys().contains(FileMetadata.LINE.key())),
            context.getConfiguration()),
        new RowReader(spec.table(), plan, gate),
        context);
  }

  private CsvSourceReader(LastingFetcher fetcher, RowReader rows, SourceReaderContext context) {
    super(fetcher, emitter(rows), context.getConfiguration(), context);
    this.fetcher = fetcher;
  }

  @Override
  public void start() {
    requestIfIdle();
  }

  @Override
  public InputStatus pollNext(ReaderOutput<RowData> given) throws Exception {
    // The base class calls this method again, with the output that it was given.
    if (output == null || (given != output && !output.wraps(given))) {
      output = new LingeringOutput(given);
    }
    return super.pollNext(output);
  }

  @Override
  public void notifyNoMoreSplits() {
    fetcher.endOnceIdle();
    super.notifyNoMoreSplits();
  }

  @Override
  protected void onSplitFinished(Map<String, FileSourceSplitState<FileSourceSplit>> finished) {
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

  private static RecordEmitter<RawRecord, RowData, FileSourceSplitState<FileSourceSplit>> emitter(
      RowReader rows) {
    return (record, output, state) -> {
      RowData row = rows.read(record);
      if (row != null) {
        output.collect(row);
      }
      state.setOffset(record.block().nextOffset());
    };
  }
}
