package io.sluice.faults;

import io.sluice.localkafka.LocalKafka;

/** One broker for these tests, which does its chores at once. A test that kills it restarts it. */
final class SharedBroker {
  private static final LocalKafka KAFKA =
      LocalKafka.builder()
          .setting("log.cleaner.backoff.ms", "200")
          .setting("transaction.abort.timed.out.transaction.cleanup.interval.ms", "200")
          .start();

  private SharedBroker() {}

  static LocalKafka get() {
    return KAFKA;
  }
}
