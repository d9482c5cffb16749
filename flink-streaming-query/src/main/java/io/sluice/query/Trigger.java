package io.sluice.query;

import java.util.Locale;

/** When results are written. */
public enum Trigger {
  /** Once per interval. */
  MICROBATCH,
  /** As they come, with a checkpoint per interval. */
  CONTINUOUS,
  /** Processes what has arrived since the last run, then stops. */
  ONCE;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
