package io.sluice.query.dropped;

import io.sluice.core.scan.ScanGate;
import java.util.Map;
import org.apache.flink.annotation.Internal;

/** What a job has left out of its result. */
@Internal
public record Dropped(long lateRows, long skippedRecords) {
  /** The counts in a job's accumulators. */
  public static Dropped of(Map<String, Object> accumulators) {
    return new Dropped(
        sum(accumulators, LateRows.ACCUMULATORS), sum(accumulators, ScanGate.SKIPPED_RECORDS));
  }

  private static long sum(Map<String, Object> accumulators, String prefix) {
    return accumulators.entrySet().stream()
        .filter(entry -> entry.getKey().startsWith(prefix))
        .mapToLong(entry -> entry.getValue() instanceof Long count ? count : 0)
        .sum();
  }
}
