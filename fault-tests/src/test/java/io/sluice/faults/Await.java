package io.sluice.faults;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;

/** Waits for conditions. */
final class Await {
  private static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("sluice.patience", 240));

  private Await() {}

  static void until(String what, Callable<Boolean> condition) throws Exception {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (!condition.call()) {
      if (Instant.now().isAfter(deadline)) {
        throw new AssertionError("Waited in vain for " + what);
      }
      Thread.sleep(150);
    }
  }
}
