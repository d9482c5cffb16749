package io.sluice.csv.scan;

import io.sluice.core.once.ReadsUntilNow;
import io.sluice.core.scan.GatedReader;
import io.sluice.core.scan.ScanGate;
import io.sluice.core.scan.ScanPlan;
import io.sluice.csv.read.RawRecord;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.DynamicParallelismInference;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.FileSourceSplitSerializer;
import org.apache.flink.connector.file.src.PendingSplitsCheckpoint;
import org.apache.flink.connector.file.src.PendingSplitsCheckpointSerializer;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/**
 * A table's files as a Flink source, with the splits and the stored state of Flink's FileSource.
 */
final class CsvSource
    implements ReadsUntilNow<RowData, FileSourceSplit, PendingSplitsCheckpoint<FileSourceSplit>>,
        DynamicParallelismInference {
  private static final long serialVersionUID = 1L;

  /** When the path is listed. */
  enum Listing {
    /** When the job first starts. */
    ONCE,
    /** At each start, for files that no earlier run has read. */
    EACH_RUN,
    CONTINUOUS
  }

  private final ScanSpec spec;
  private final ScanPlan plan;
  private final @Nullable ReaderTime time;
  private final Listing listing;

  /**
   * @param time null if the table has no watermark; else it must be the operator's strategy too
   */
  CsvSource(ScanSpec spec, ScanPlan plan, @Nullable ReaderTime time) {
    this(spec, plan, time, spec.monitorInterval() == null ? Listing.ONCE : Listing.CONTINUOUS);
  }

  private CsvSource(ScanSpec spec, ScanPlan plan, @Nullable ReaderTime time, Listing listing) {
    this.spec = spec;
    this.plan = plan;
    this.time = time;
    this.listing = listing;
  }

  @Override
  public CsvSource untilNow() throws IOException {
    return new CsvSource(
        spec, plan, time, spec.files().isOneFile() ? Listing.ONCE : Listing.EACH_RUN);
  }

  @Override
  public Boundedness getBoundedness() {
    return listing == Listing.ONCE ? Boundedness.BOUNDED : Boundedness.CONTINUOUS_UNBOUNDED;
  }

  @Override
  public SourceReader<RowData, FileSourceSplit> createReader(SourceReaderContext context) {
    ScanGate<RawRecord> gate = spec.gate(plan.limit(), context.metricGroup());
    gate.countSkippedIn(context);
    if (time != null && listing == Listing.CONTINUOUS) {
      time.allowIdleness();
    }
    return new GatedReader<>(new CsvSourceReader(spec, plan, gate, time, context), gate);
  }

  @Override
  public CsvEnumerator createEnumerator(SplitEnumeratorContext<FileSourceSplit> context) {
    return enumerator(context, null);
  }

  @Override
  public CsvEnumerator restoreEnumerator(
      SplitEnumeratorContext<FileSourceSplit> context,
      PendingSplitsCheckpoint<FileSourceSplit> state) {
    return enumerator(context, state);
  }

  private CsvEnumerator enumerator(
      SplitEnumeratorContext<FileSourceSplit> context,
      @Nullable PendingSplitsCheckpoint<FileSourceSplit> state) {
    return new CsvEnumerator(
        context, spec, plan, state, listing, time == null ? null : time.tableStrategy());
  }

  @Override
  public SimpleVersionedSerializer<FileSourceSplit> getSplitSerializer() {
    return FileSourceSplitSerializer.INSTANCE;
  }

  @Override
  public SimpleVersionedSerializer<PendingSplitsCheckpoint<FileSourceSplit>>
      getEnumeratorCheckpointSerializer() {
    return new PendingSplitsCheckpointSerializer<>(getSplitSerializer());
  }

  @Override
  public int inferParallelism(DynamicParallelismInference.Context context) {
    int most = context.getParallelismInferenceUpperBound();
    try {
      return Math.max(1, Math.min(most, spec.cut(spec.wholeFiles(plan, false), most).size()));
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }
}
