package io.sluice.query.source;

import io.sluice.core.once.ReadsUntilNow;
import io.sluice.core.scan.Inputs;
import java.io.IOException;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.io.InputFormat;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.SourceOperatorFactory;
import org.apache.flink.streaming.api.transformations.SourceTransformation;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.runtime.operators.values.ValuesInputFormat;

/**
 * Wraps the sources of a job.
 *
 * @param once whether to read only what has arrived
 * @param resumable whether a later run may go on from this one's state
 */
@Internal
public record Sources(boolean once, boolean resumable) {
  /**
   * The sources that stay open after their input ends, which those of the old style do not.
   *
   * @param ends whether every source's input has an end
   */
  public record Held(int count, boolean ends) {
    /** The number of sources whose end to wait for: 0 if the job has no end to wait for. */
    public int awaited() {
      return ends ? count : 0;
    }

    public boolean endsByItself() {
      return ends && count == 0;
    }
  }

  public Held hold(List<Transformation<?>> sinks, StreamGraph graph) throws IOException {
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
      } else {
        Inputs.inputFormat(step).ifPresent(format -> requireResumable(step, format));
        ends &= ends(step, !Inputs.isEndless(step));
      }
    }
    return new Held(held, ends);
  }

  /** An input format keeps no position. VALUES needs none, since it gives its rows at once. */
  private void requireResumable(Transformation<?> source, InputFormat<?, ?> format) {
    if (resumable && !(format instanceof ValuesInputFormat)) {
      throw new ValidationException(
          ("The source '%s' keeps no position, so a run that resumed would repeat its rows."
                  + " Join it as a lookup table, or copy it to a topic or a file first.")
              .formatted(name(source)));
    }
  }

  private static String name(Transformation<?> source) {
    return source.getName().replaceFirst("\\[\\d+]$", "");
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
            HeldSource.of(source, number, finalWatermark),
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
              .formatted(name(source)));
    }
    return ends;
  }
}
