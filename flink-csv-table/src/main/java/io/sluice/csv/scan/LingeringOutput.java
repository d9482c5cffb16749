package io.sluice.csv.scan;

import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the output of a finished split until another takes its place. Flink makes a split's
 * watermarks on a timer and forgets them with its output, so files that are read within one tick
 * would otherwise never move event time.
 */
final class LingeringOutput implements ReaderOutput<RowData> {
  private final ReaderOutput<RowData> output;
  private @Nullable String finished;

  LingeringOutput(ReaderOutput<RowData> output) {
    this.output = output;
  }

  boolean wraps(ReaderOutput<RowData> other) {
    return output == other;
  }

  @Override
  public SourceOutput<RowData> createOutputForSplit(String splitId) {
    SourceOutput<RowData> created = output.createOutputForSplit(splitId);
    if (finished != null) {
      output.releaseOutputForSplit(finished);
      finished = null;
    }
    return created;
  }

  @Override
  public void releaseOutputForSplit(String splitId) {
    if (finished == null) {
      finished = splitId;
    } else {
      // It gave no record, or it would have replaced the one that is kept.
      output.releaseOutputForSplit(splitId);
    }
  }

  @Override
  public void collect(RowData row) {
    output.collect(row);
  }

  @Override
  public void collect(RowData row, long timestamp) {
    output.collect(row, timestamp);
  }

  @Override
  public void emitWatermark(Watermark watermark) {
    output.emitWatermark(watermark);
  }

  @Override
  public void markIdle() {
    output.markIdle();
  }

  @Override
  public void markActive() {
    output.markActive();
  }
}
