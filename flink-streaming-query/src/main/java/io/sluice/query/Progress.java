package io.sluice.query;

import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * How far a running query is.
 *
 * @param recordsRead the records read from the sources in this run
 * @param lag the records that are waiting, if a source can tell
 * @param lateRows the rows dropped in this run because they came after the watermark
 * @param skippedRecords the bad records that gave no row in this run, under {@code scan.on-error}
 */
public record Progress(
    long recordsRead,
    double recordsPerSecond,
    OptionalLong lag,
    Optional<Instant> lastCheckpoint,
    long lateRows,
    long skippedRecords) {

  static final Progress NONE = new Progress(0, 0, OptionalLong.empty(), Optional.empty());

  /** The progress of a query that has left nothing out. */
  public Progress(
      long recordsRead,
      double recordsPerSecond,
      OptionalLong lag,
      Optional<Instant> lastCheckpoint) {
    this(recordsRead, recordsPerSecond, lag, lastCheckpoint, 0, 0);
  }

  /** One line for a person to read. */
  public String describe(Instant now) {
    return String.format(
        Locale.ROOT,
        "%,d records read | %,.0f/s | lag %s | last checkpoint %s%s%s",
        recordsRead,
        recordsPerSecond,
        lag.isPresent() ? String.format(Locale.ROOT, "%,d", lag.getAsLong()) : "unknown",
        lastCheckpoint
            .map(time -> Math.max(0, Duration.between(time, now).toSeconds()) + " s ago")
            .orElse("none yet"),
        ifAny(lateRows, "late"),
        ifAny(skippedRecords, "skipped"));
  }

  private static String ifAny(long count, String what) {
    return count == 0 ? "" : String.format(Locale.ROOT, " | %,d %s", count, what);
  }
}
