package io.sluice.csv.scan;

import static io.sluice.csv.scan.SplitWatermark.UNKNOWN;
import static java.util.Objects.requireNonNull;

import java.util.function.Supplier;
import org.apache.flink.api.common.eventtime.TimestampAssigner;
import org.apache.flink.api.common.eventtime.TimestampAssignerSupplier;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkAlignmentParams;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkGeneratorSupplier;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/**
 * One reader's watermark: that of the split in hand, but never past a split that is still to be
 * read. Flink's own knows only the splits that a reader has, so one file would make the next late.
 *
 * <p>Flink deserializes a task's source and strategy together, so its reader and its operator share
 * this object. The operator brings the rows and the timer, and the reader all else.
 */
final class ReaderTime implements WatermarkStrategy<RowData> {
  private static final long serialVersionUID = 1L;

  private final WatermarkStrategy<RowData> strategy;
  private transient @Nullable Supplier<SplitWatermark> newSplit;
  private transient @Nullable SplitWatermark current;
  private transient @Nullable WatermarkOutput output;
  private int splits;
  private long limit = UNKNOWN;
  private long reached = UNKNOWN;
  private boolean mayIdle;

  ReaderTime(WatermarkStrategy<RowData> strategy) {
    this.strategy = strategy;
  }

  WatermarkStrategy<RowData> tableStrategy() {
    return strategy;
  }

  @Override
  public TimestampAssigner<RowData> createTimestampAssigner(
      TimestampAssignerSupplier.Context context) {
    return strategy.createTimestampAssigner(context);
  }

  @Override
  public WatermarkAlignmentParams getAlignmentParameters() {
    return strategy.getAlignmentParameters();
  }

  @Override
  public WatermarkGenerator<RowData> createWatermarkGenerator(
      WatermarkGeneratorSupplier.Context context) {
    if (newSplit == null) {
      newSplit = () -> new SplitWatermark(strategy.createWatermarkGenerator(context));
      current = newSplit.get();
    }
    return new WatermarkGenerator<>() {
      @Override
      public void onEvent(RowData row, long timestamp, WatermarkOutput unused) {
        if (requireNonNull(current).add(row, timestamp)) {
          emit();
        }
      }

      @Override
      public void onPeriodicEmit(WatermarkOutput unused) {
        requireNonNull(current).update();
        emit();
      }
    };
  }

  /** Only the reader of a watched folder may go idle: the others never wait for long. */
  void allowIdleness() {
    mayIdle = true;
  }

  void emitTo(WatermarkOutput readerOutput) {
    output = readerOutput;
    emit();
  }

  void splitsAdded(int count) {
    splits += count;
    if (output != null) {
      output.markActive();
    }
  }

  /** Returns the split's last watermark. */
  long splitFinished() {
    long last = requireNonNull(current).update();
    emit();
    current = requireNonNull(newSplit).get();
    splits--;
    return last;
  }

  void handle(SourceEvent event) {
    if (event instanceof ScanTime.Limit given) {
      limit = given.watermark();
    } else if (event instanceof ScanTime.Reached given) {
      reached = given.watermark();
    }
    emit();
  }

  private void emit() {
    if (output == null || current == null) {
      return;
    }
    // Splits are read in turn, and nothing is known of those that queue behind the one in hand.
    long own = splits == 1 ? Math.min(current.value(), limit) : UNKNOWN;
    output.emitWatermark(new Watermark(Math.max(own, reached)));
    if (mayIdle && splits == 0 && current.isIdle()) {
      output.markIdle();
    }
  }
}
