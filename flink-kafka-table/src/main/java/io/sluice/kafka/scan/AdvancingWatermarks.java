package io.sluice.kafka.scan;

import static java.util.Objects.requireNonNull;

import org.apache.flink.api.common.eventtime.TimestampAssigner;
import org.apache.flink.api.common.eventtime.TimestampAssignerSupplier;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkAlignmentParams;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkGeneratorSupplier;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/** Sends a watermark only when it has moved, since Flink ends a partition's idleness at each. */
record AdvancingWatermarks(WatermarkStrategy<RowData> strategy)
    implements WatermarkStrategy<RowData> {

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
    return new Generator(strategy.createWatermarkGenerator(context));
  }

  private static final class Generator implements WatermarkGenerator<RowData>, WatermarkOutput {
    private final WatermarkGenerator<RowData> generator;
    private @Nullable WatermarkOutput periodicOutput;
    private long sent = Long.MIN_VALUE;

    Generator(WatermarkGenerator<RowData> generator) {
      this.generator = generator;
    }

    @Override
    public void onEvent(RowData row, long timestamp, WatermarkOutput output) {
      generator.onEvent(row, timestamp, output);
    }

    @Override
    public void onPeriodicEmit(WatermarkOutput output) {
      periodicOutput = output;
      generator.onPeriodicEmit(this);
    }

    @Override
    public void emitWatermark(Watermark watermark) {
      if (watermark.getTimestamp() > sent) {
        sent = watermark.getTimestamp();
        requireNonNull(periodicOutput).emitWatermark(watermark);
      }
    }

    @Override
    public void markIdle() {
      requireNonNull(periodicOutput).markIdle();
    }

    @Override
    public void markActive() {
      requireNonNull(periodicOutput).markActive();
    }
  }
}
