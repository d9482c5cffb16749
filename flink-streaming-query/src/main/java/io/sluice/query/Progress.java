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
 */
public record Progress(
    long recordsRead, double recordsPerSecond, OptionalLong lag, Optional<Instant> lastCheckpoint) {

  static final Progress NONE = new Progress(0, 0, OptionalLong.empty(), Optional.empty());

  /** One line for a person to read. */
  public String describe(Instant now) {
    return String.format(
        Locale.ROOT,
        "%,d records read | %,.0f/s | lag %s | last checkpoint %s",
        recordsRead,
        recordsPerSecond,
        lag.isPresent() ? String.format(Locale.ROOT, "%,d", lag.getAsLong()) : "unknown",
        lastCheckpoint
            .map(time -> Math.max(0, Duration.between(time, now).toSeconds()) + " s ago")
            .orElse("none yet"));
  }
}
