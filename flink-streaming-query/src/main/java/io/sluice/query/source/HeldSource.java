package io.sluice.query.source;

import java.util.Set;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.watermark.WatermarkDeclaration;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.RichSourceReaderContext;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.SupportsSplitReassignmentOnRecovery;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.jspecify.annotations.Nullable;

/** A source whose readers are {@link HeldReader}s. Its state is that of the source it wraps. */
class HeldSource<T, SplitT extends SourceSplit, StateT> implements Source<T, SplitT, StateT> {
  private static final long serialVersionUID = 1L;

  private final Source<T, SplitT, StateT> source;
  private final int number;
  private final @Nullable FinalWatermark<T> finalWatermark;

  private HeldSource(
      Source<T, SplitT, StateT> source, int number, @Nullable FinalWatermark<T> finalWatermark) {
    this.source = source;
    this.number = number;
    this.finalWatermark = finalWatermark;
  }

  /** {@code finalWatermark} is for a source that a later run reads further. */
  static <T, SplitT extends SourceSplit, StateT> Source<T, SplitT, StateT> of(
      Source<T, SplitT, StateT> source, int number, @Nullable FinalWatermark<T> finalWatermark) {
    class Reassigning extends HeldSource<T, SplitT, StateT>
        implements SupportsSplitReassignmentOnRecovery {
      private static final long serialVersionUID = 1L;

      Reassigning() {
        super(source, number, finalWatermark);
      }
    }
    return source instanceof SupportsSplitReassignmentOnRecovery
        ? new Reassigning()
        : new HeldSource<>(source, number, finalWatermark);
  }

  @Override
  public SourceReader<T, SplitT> createReader(SourceReaderContext readerContext) throws Exception {
    ObservedContext context = new ObservedContext((RichSourceReaderContext) readerContext);
    SourceReader<T, SplitT> reader = source.createReader(context);
    return new HeldReader<>(
        finalWatermark == null ? reader : new TimeHoldingReader<>(reader),
        new ReaderReport(context, number),
        output -> advanceTime(output, context));
  }

  private void advanceTime(WatermarkOutput output, SourceReaderContext context) {
    if (finalWatermark == null) {
      output.emitWatermark(Watermark.MAX_WATERMARK);
    } else if (!finalWatermark.sawRows() && context.currentParallelism() > 1) {
      output.markIdle();
    } else {
      finalWatermark.emitTo(output);
    }
  }

  @Override
  public Boundedness getBoundedness() {
    return Boundedness.CONTINUOUS_UNBOUNDED;
  }

  @Override
  public SplitEnumerator<SplitT, StateT> createEnumerator(SplitEnumeratorContext<SplitT> context)
      throws Exception {
    return source.createEnumerator(context);
  }

  @Override
  public SplitEnumerator<SplitT, StateT> restoreEnumerator(
      SplitEnumeratorContext<SplitT> context, StateT state) throws Exception {
    return source.restoreEnumerator(context, state);
  }

  @Override
  public SimpleVersionedSerializer<SplitT> getSplitSerializer() {
    return source.getSplitSerializer();
  }

  @Override
  public SimpleVersionedSerializer<StateT> getEnumeratorCheckpointSerializer() {
    return source.getEnumeratorCheckpointSerializer();
  }

  @Override
  public Set<? extends WatermarkDeclaration> declareWatermarks() {
    return source.declareWatermarks();
  }
}
