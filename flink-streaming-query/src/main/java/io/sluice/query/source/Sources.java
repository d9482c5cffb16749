package io.sluice.query.source;

import io.sluice.core.once.ReadsUntilNow;
import java.io.IOException;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.InputFormatOperatorFactory;
import org.apache.flink.streaming.api.operators.SourceOperatorFactory;
import org.apache.flink.streaming.api.transformations.SourceTransformation;
import org.apache.flink.streaming.api.transformations.WithBoundedness;
import org.apache.flink.table.api.ValidationException;

/**
 * Wraps the sources of a job.
 *
 * @param once whether to read only what has arrived
 * @param awaitsCheckpoint whether a reader has ended only after a checkpoint that follows its end
 */
@Internal
public record Sources(boolean once, boolean awaitsCheckpoint) {

  /** Returns the number of sources whose end to wait for: 0 if the job has no end to wait for. */
  public int hold(List<Transformation<?>> sinks, StreamGraph graph) throws IOException {
    List<Transformation<?>> steps =
        sinks.stream()
            .flatMap(sink -> sink.getTransitivePredecessors().stream())
            .distinct()
            .toList();
    int held = 0;
    boolean ends = true;
    for (Transformation<?> step : steps) {
      if (step instanceof SourceTransformation<?, ?, ?> source) {
        ends &= hold(source, held++, graph.getStreamNode(step.getId()));
      } else if (step instanceof WithBoundedness legacy) {
        // Flink calls VALUES and other input formats unbounded, although they end.
        boolean inputFormat =
            graph.getStreamNode(step.getId()).getOperatorFactory()
                instanceof InputFormatOperatorFactory<?>;
        ends &= ends(step, inputFormat || legacy.getBoundedness() == Boundedness.BOUNDED);
      }
    }
    return ends ? held : 0;
  }

  private <T> boolean hold(SourceTransformation<T, ?, ?> step, int number, StreamNode node)
      throws IOException {
    Source<T, ?, ?> source = step.getSource();
    boolean limited = false;
    if (once && source instanceof ReadsUntilNow<T, ?, ?> resumable) {
      source = resumable.untilNow();
      limited = true;
    }
    boolean bounded = source.getBoundedness() == Boundedness.BOUNDED;
    FinalWatermark<T> finalWatermark =
        limited && !bounded ? new FinalWatermark<>(step.getWatermarkStrategy()) : null;
    SourceOperatorFactory<T> operator =
        new SourceOperatorFactory<>(
            HeldSource.of(source, number, finalWatermark, awaitsCheckpoint),
            finalWatermark == null ? step.getWatermarkStrategy() : finalWatermark);
    operator.setChainingStrategy(step.getChainingStrategy());
    operator.setCoordinatorListeningID(step.getCoordinatorListeningID());
    node.setOperatorFactory(operator);
    return ends(step, limited || bounded);
  }

  private boolean ends(Transformation<?> source, boolean ends) {
    if (once && !ends) {
      throw new ValidationException(
          ("The trigger once cannot tell what has arrived in '%s'. Read it with the kafka-table or"
                  + " csv-table connector, or use the trigger microbatch.")
              .formatted(source.getName().replaceFirst("\\[\\d+]$", "")));
    }
    return ends;
  }
}
