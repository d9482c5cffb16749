package io.sluice.query.source;

import java.util.ArrayList;
import org.apache.flink.api.common.eventtime.TimestampAssigner;
import org.apache.flink.api.common.eventtime.TimestampAssignerSupplier;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkAlignmentParams;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkGeneratorSupplier;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.jspecify.annotations.Nullable;

/**
 * The watermark strategy of a source that reads until now. It can give the lowest watermark of the
 * splits that gave rows, at once: Flink emits on a timer, so a short run might close no window.
 * Every split has an end, so none is idle before it.
 */
final class FinalWatermark<T> implements WatermarkStrategy<T> {
  private static final long serialVersionUID = 1L;

  private final WatermarkStrategy<T> strategy;

  /** Empty until this is deserialized in a task, where the operator and the source share it. */
  private final ArrayList<Tracked> withRows = new ArrayList<>();

  FinalWatermark(WatermarkStrategy<T> strategy) {
    this.strategy = strategy;
  }

  @Override
  public WatermarkGenerator<T> createWatermarkGenerator(
      WatermarkGeneratorSupplier.Context context) {
    return new Tracked(strategy.createWatermarkGenerator(context));
  }

  @Override
  public TimestampAssigner<T> createTimestampAssigner(TimestampAssignerSupplier.Context context) {
    return strategy.createTimestampAssigner(context);
  }

  /** A split that waited for a finished one to catch up would never end. */
  @Override
  public WatermarkAlignmentParams getAlignmentParameters() {
    return WatermarkAlignmentParams.WATERMARK_ALIGNMENT_DISABLED;
  }

  boolean sawRows() {
    return !withRows.isEmpty();
  }

  void emitTo(WatermarkOutput output) {
    withRows.stream()
        .mapToLong(Tracked::latest)
        .min()
        .ifPresent(lowest -> output.emitWatermark(new Watermark(lowest)));
  }

  /** Notes the watermarks that a generator emits. */
  private final class Tracked implements WatermarkGenerator<T>, WatermarkOutput {
    private final WatermarkGenerator<T> generator;
    private @Nullable WatermarkOutput target;
    private boolean hasRows;
    private long latest = Long.MIN_VALUE;

    Tracked(WatermarkGenerator<T> generator) {
      this.generator = generator;
    }

    long latest() {
      target = null;
      generator.onPeriodicEmit(this);
      return latest;
    }

    @Override
    public void onEvent(T event, long timestamp, WatermarkOutput output) {
      if (!hasRows) {
        hasRows = true;
        withRows.add(this);
      }
      target = output;
      generator.onEvent(event, timestamp, this);
    }

    @Override
    public void onPeriodicEmit(WatermarkOutput output) {
      target = output;
      generator.onPeriodicEmit(this);
    }

    @Override
    public void emitWatermark(Watermark watermark) {
      latest = Math.max(latest, watermark.getTimestamp());
      if (target != null) {
        target.emitWatermark(watermark);
      }
    }

    @Override
    public void markIdle() {}

    @Override
    public void markActive() {}
  }
}
