package io.sluice.query.source;

import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceOutput;

/**
 * The output of a reader that reads until now. A split that gave a row holds the watermark for the
 * rest of the run, since the next run goes on with it: Flink would pass it once it is finished or
 * idle.
 */
final class HeldOutput<T> implements ReaderOutput<T> {
  /** An output without rows, which holds the watermark for the splits that are still to come. */
  private static final String UNASSIGNED = "unassigned";

  private final ReaderOutput<T> output;
  private final Map<String, Split> splits = new HashMap<>();
  private boolean expectsSplits = true;

  HeldOutput(ReaderOutput<T> output) {
    this.output = output;
    output.createOutputForSplit(UNASSIGNED);
  }

  void noMoreSplits() {
    if (expectsSplits) {
      expectsSplits = false;
      output.releaseOutputForSplit(UNASSIGNED);
    }
  }

  @Override
  public SourceOutput<T> createOutputForSplit(String splitId) {
    return split(splitId);
  }

  /** A released split is remembered, so that asking for its output does not bring it back. */
  private Split split(String splitId) {
    return splits.computeIfAbsent(splitId, id -> new Split(output.createOutputForSplit(id)));
  }

  @Override
  public void releaseOutputForSplit(String splitId) {
    if (!split(splitId).gaveRows) {
      output.releaseOutputForSplit(splitId);
    }
  }

  @Override
  public void collect(T row) {
    output.collect(row);
  }

  @Override
  public void collect(T row, long timestamp) {
    output.collect(row, timestamp);
  }

  @Override
  public void emitWatermark(Watermark watermark) {
    output.emitWatermark(watermark);
  }

  @Override
  public void markIdle() {}

  @Override
  public void markActive() {}

  private final class Split implements SourceOutput<T> {
    private final SourceOutput<T> ofSplit;
    boolean gaveRows;

    Split(SourceOutput<T> ofSplit) {
      this.ofSplit = ofSplit;
    }

    @Override
    public void collect(T row) {
      gaveRows = true;
      ofSplit.collect(row);
    }

    @Override
    public void collect(T row, long timestamp) {
      gaveRows = true;
      ofSplit.collect(row, timestamp);
    }

    @Override
    public void emitWatermark(Watermark watermark) {
      ofSplit.emitWatermark(watermark);
    }

    @Override
    public void markIdle() {}

    @Override
    public void markActive() {}
  }
}
