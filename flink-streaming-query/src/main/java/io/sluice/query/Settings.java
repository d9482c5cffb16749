package io.sluice.query;

import static io.sluice.query.Refusals.require;

import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The settings of one run, with their defaults filled in.
 *
 * @param destination the folder or topic; empty for the console
 * @param interval the time between checkpoints
 */
record Settings(
    SinkType sink,
    String destination,
    Map<String, String> sinkOptions,
    OutputMode mode,
    Trigger trigger,
    Duration interval,
    @Nullable String checkpointLocation) {

  Settings {
    require(
        checkpointLocation != null || sink == SinkType.CONSOLE,
        "The %s sink needs a checkpoint location: a folder in which the query keeps its progress.",
        sink);
    require(
        checkpointLocation == null || !checkpointLocation.isBlank(),
        "The checkpoint location is empty.");
    require(interval.toMillis() >= 10, "The trigger's duration must be at least 10 ms.");
    require(
        mode != OutputMode.UPDATE || !sink.writesFiles(),
        "A row in a %s file cannot be updated. Use the output mode complete, or the kafka or console sink.",
        sink);
    require(
        mode != OutputMode.COMPLETE || sink != SinkType.KAFKA,
        "A topic cannot be replaced as a whole. Use the output mode update, or a file or console sink.");
    for (String option : sinkOptions.keySet()) {
      require(
          sink == SinkType.KAFKA
              || (sink.writesFiles() && sink != SinkType.TEXT && option.startsWith(sink + ".")),
          "The %s sink has no option '%s'.",
          sink,
          option);
    }
  }

  /** Leaves the secrets among the options out. */
  @Override
  public String toString() {
    return "%s to %s, %s".formatted(mode, sink, trigger);
  }
}
