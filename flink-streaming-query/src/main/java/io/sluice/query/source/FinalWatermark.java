package io.sluice.query.source;

import java.util.ArrayList;
import java.util.Objects;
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
 * A watermark strategy that can give the watermark of the latest row read so far. Flink emits
 * watermarks on a timer and forgets finished splits, so a short run might otherwise close no
 * window.
 */
final class FinalWatermark<T> implements WatermarkStrategy<T> {
  private static final long serialVersionUID = 1L;

  private final WatermarkStrategy<T> strategy;

  /** Empty until this is deserialized in a task, where the operator and the source share it. */
  private final ArrayList<Tracked> generators = new ArrayList<>();

  private long greatest = Long.MIN_VALUE;

  FinalWatermark(WatermarkStrategy<T> strategy) {
    this.strategy = strategy;
  }

  @Override
  public WatermarkGenerator<T> createWatermarkGenerator(
      WatermarkGeneratorSupplier.Context context) {
    Tracked generator = new Tracked(strategy.createWatermarkGenerator(context));
    generators.add(generator);
    return generator;
  }

  @Override
  public TimestampAssigner<T> createTimestampAssigner(TimestampAssignerSupplier.Context context) {
    return strategy.createTimestampAssigner(context);
  }

  @Override
  public WatermarkAlignmentParams getAlignmentParameters() {
    return strategy.getAlignmentParameters();
  }

  void emitTo(WatermarkOutput output) {
    generators.forEach(generator -> generator.onPeriodicEmit(output));
    output.emitWatermark(new Watermark(greatest));
  }

  /** Notes the watermarks that a generator emits. */
  private final class Tracked implements WatermarkGenerator<T>, WatermarkOutput {
    private final WatermarkGenerator<T> generator;
    private @Nullable WatermarkOutput target;

    Tracked(WatermarkGenerator<T> generator) {
      this.generator = generator;
    }

    @Override
    public void onEvent(T event, long timestamp, WatermarkOutput output) {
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
      greatest = Math.max(greatest, watermark.getTimestamp());
      Objects.requireNonNull(target).emitWatermark(watermark);
    }

    @Override
    public void markIdle() {
      Objects.requireNonNull(target).markIdle();
    }

    @Override
    public void markActive() {
      Objects.requireNonNull(target).markActive();
    }
  }
}
