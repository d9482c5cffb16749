package io.sluice.benchmarks.job;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * One run of a job.
 *
 * @param rows null if the output was not looked at
 * @param heapBytes the heap in use after a full collection near the job's end, if that was asked
 *     for
 */
public record Outcome(long nanos, @Nullable Rows rows, long heapBytes) implements Serializable {
  /** Times work that gives a count of rows. */
  public static Outcome ofCounting(Callable<Long> work) throws Exception {
    long start = System.nanoTime();
    long count = work.call();
    return new Outcome(System.nanoTime() - start, new Rows(count, 0), 0);
  }

  public Outcome withRows(@Nullable Rows found) {
    return new Outcome(nanos, found, heapBytes);
  }

  /** Fails unless the job gave this many rows. */
  public Outcome expect(long count) {
    long found = requireNonNull(rows).count();
    if (found != count) {
      throw new IllegalStateException("The job gave " + found + " rows of " + count);
    }
    return this;
  }
}
