package io.sluice.core.scan;

import java.util.Optional;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.io.InputFormat;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.operators.InputFormatOperatorFactory;
import org.apache.flink.streaming.api.transformations.LegacySourceTransformation;
import org.apache.flink.streaming.api.transformations.WithBoundedness;

/** Tells which inputs of a job end. */
@Internal
public final class Inputs {
  private Inputs() {}

  /** A source of the stream that never ends, if it has one. */
  public static Optional<Transformation<?>> firstEndless(DataStream<?> stream) {
    return stream.getTransformation().getTransitivePredecessors().stream()
        .filter(Inputs::isEndless)
        .findFirst();
  }

  /** In streaming mode Flink calls VALUES and other input formats unbounded, although they end. */
  public static boolean isEndless(Transformation<?> step) {
    return step instanceof WithBoundedness source
        && source.getBoundedness() != Boundedness.BOUNDED
        && inputFormat(step).isEmpty();
  }

  /** The input format that a step reads, if it is a source of that old style. */
  public static Optional<InputFormat<?, ?>> inputFormat(Transformation<?> step) {
    return step instanceof LegacySourceTransformation<?> source
            && source.getOperatorFactory() instanceof InputFormatOperatorFactory<?> input
        ? Optional.of(input.getInputFormat())
        : Optional.empty();
  }
}
