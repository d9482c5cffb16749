package io.sluice.core.sink;

import io.sluice.core.scan.Inputs;
import org.apache.flink.annotation.Internal;
import org.apache.flink.streaming.api.datastream.DataStream;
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
    if (Inputs.firstEndless(input).isPresent()
        && !input.getExecutionEnvironment().getCheckpointConfig().isCheckpointingEnabled()) {
      throw new ValidationException(
          sink
              + " commits on checkpoints, and this job's input never ends, so nothing would"
              + " appear. Turn them on: SET 'execution.checkpointing.interval' = '10 s'.");
    }
  }
}
