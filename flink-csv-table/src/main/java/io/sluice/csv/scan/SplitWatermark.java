package io.sluice.csv.scan;

import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.table.data.RowData;

/** The watermark of one split's rows, as if they were all that the table has. */
final class SplitWatermark implements WatermarkOutput {
  /** Before all times: it holds event time where it is. */
  static final long UNKNOWN = Long.MIN_VALUE;

  /** After all times: it holds nothing back. */
  static final long END = Long.MAX_VALUE;

  private final WatermarkGenerator<RowData> generator;
  private long value = UNKNOWN;
  private boolean idle;

  SplitWatermark(WatermarkGenerator<RowData> generator) {
    this.generator = generator;
  }

  /** Returns whether the watermark moved, which it does only under the strategy on-event. */
  boolean add(RowData row, long timestamp) {
    long before = value;
    idle = false;
    generator.onEvent(row, timestamp, this);
    return value > before;
  }

  /** Takes in all rows so far, whatever the strategy. */
  long update() {
    generator.onPeriodicEmit(this);
    return value;
  }

  long value() {
    return value;
  }

  /** Whether the table's idle timeout had passed without a row at the last update. */
  boolean isIdle() {
    return idle;
  }

  @Override
  public void emitWatermark(Watermark watermark) {
    value = Math.max(value, watermark.getTimestamp());
  }

  @Override
  public void markIdle() {
    idle = true;
  }

  @Override
  public void markActive() {
    idle = false;
  }
}
