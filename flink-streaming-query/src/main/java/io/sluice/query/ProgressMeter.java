package io.sluice.query;

import io.sluice.query.dropped.Dropped;
import io.sluice.query.source.SourcesReport;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;

/** Turns the readers' reports into progress, with a rate over the last few seconds. */
final class ProgressMeter {
  private static final Duration WINDOW = Duration.ofSeconds(15);

  private record Sample(Instant time, long records) {}

  private final Deque<Sample> samples = new ArrayDeque<>();
  private volatile Progress progress = Progress.NONE;

  void update(SourcesReport report, Instant now) {
    samples.add(new Sample(now, report.recordsRead()));
    while (samples.getFirst().time.plus(WINDOW).isBefore(now)) {
      samples.removeFirst();
    }
    Sample oldest = samples.getFirst();
    long millis = Math.max(1000, Duration.between(oldest.time, now).toMillis());
    double rate = Math.max(0, report.recordsRead() - oldest.records) * 1000.0 / millis;
    Dropped dropped = Dropped.of(report.accumulators());
    progress =
        new Progress(
            report.recordsRead(),
            rate,
            report.lag(),
            report.lastCheckpoint(),
            dropped.lateRows(),
            dropped.skippedRecords());
  }

  Progress progress() {
    return progress;
  }
}
