package io.sluice.core.sink;

import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.transformations.WithBoundedness;
import org.apache.flink.table.api.ValidationException;

/** Guards the sinks that commit only on checkpoints. */
@Internal
public final class Checkpoints {
  private Checkpoints() {}

  /**
   * Refuses a job that would never commit: one with an input that does not end, and no checkpoints.
   *
   * @param sink the subject of the message, such as {@code An exactly-once Kafka sink}
   */
  public static void requireIfUnbounded(DataStream<?> input, String sink) {
    boolean endless =
        input.getTransformation().getTransitivePredecessors().stream()
            .anyMatch(
                step ->
                    step instanceof WithBoundedness source
                        && source.getBoundedness() == Boundedness.CONTINUOUS_UNBOUNDED);
    if (endless
        && !input.getExecutionEnvironment().getCheckpointConfig().isCheckpointingEnabled()) {
      throw new ValidationException(
          sink
              + " commits on checkpoints, and this job's input never ends, so nothing would"
              + " appear. Turn them on: SET 'execution.checkpointing.interval' = '10 s'.");
    }
  }
}
