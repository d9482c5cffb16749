package io.sluice.query.source;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.apache.flink.annotation.Internal;

/** The readers' reports as the client sees them. */
@Internal
public record SourcesReport(Map<String, Object> accumulators) {

  public long recordsRead() {
    return number(ReaderReport.RECORDS);
  }

  public OptionalLong lag() {
    return number(ReaderReport.READERS_WITH_LAG) == 0
        ? OptionalLong.empty()
        : OptionalLong.of(number(ReaderReport.LAG));
  }

  public Optional<Instant> lastCheckpoint() {
    return Optional.of(number(ReaderReport.CHECKPOINT_TIME))
        .filter(time -> time > 0)
        .map(Instant::ofEpochMilli);
  }

  /** Whether every reader of the first {@code sources} sources has read all that it will. */
  public boolean haveEnded(int sources) {
    return IntStream.range(0, sources)
        .allMatch(
            source -> {
              long ended = number(ReaderReport.ENDED + source);
              return ended > 0 && ended == number(ReaderReport.PARALLELISM + source);
            });
  }

  private long number(String name) {
    return accumulators.get(name) instanceof Long value ? value : 0;
  }
}
