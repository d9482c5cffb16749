package io.sluice.core.scan;

import io.sluice.core.row.BadValue;
import io.sluice.core.row.RowAssembler;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.accumulators.LongCounter;
import org.apache.flink.api.connector.source.RichSourceReaderContext;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.groups.SourceReaderMetricGroup;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides, for one reader, which rows leave it: applies {@code scan.on-error} and counts towards a
 * LIMIT. It is used on the task's thread only.
 *
 * @param <R> the connector's raw record, with its position
 */
@Internal
public final class ScanGate<R> implements Closeable {
  /** The job's accumulator of the records that gave no row because they were bad. */
  public static final String SKIPPED_RECORDS = "sluice.skipped-records";

  private static final Logger LOG = LoggerFactory.getLogger(ScanGate.class);
  private static final int ALWAYS_LOGGED = 10;
  private static final long LOG_INTERVAL_NANOS = Duration.ofSeconds(10).toNanos();

  private final OnError onError;
  private final Function<R, String> place;
  private final @Nullable DeadLetters<R> deadLetters;
  private final Counter badValues;
  private final Counter brokenRecords;
  private final Counter errors;
  private final Counter records;
  private LongCounter skipped = new LongCounter();
  private long rowsLeft;
  private long badRecords;
  private long lastLogged;
  private boolean unflushed;

  /**
   * @param place names a record's place, such as {@code topic orders, partition 2, offset 17}
   * @param deadLetters null in the other modes
   */
  public ScanGate(
      OnError onError,
      long limit,
      SourceReaderMetricGroup metrics,
      Function<R, String> place,
      @Nullable DeadLetters<R> deadLetters) {
    this.onError = onError;
    this.rowsLeft = limit;
    this.place = place;
    this.deadLetters = deadLetters;
    MetricGroup group = metrics.addGroup("sluice");
    badValues = group.counter("numRecordsWithBadValue");
    brokenRecords = group.counter("numBrokenRecords");
    errors = metrics.getNumRecordsInErrorsCounter();
    records = metrics.getIOMetricGroup().getNumRecordsInCounter();
  }

  /** Tells the job's client of skipped records. Unlike metrics, accumulators outlive the job. */
  public void countSkippedIn(SourceReaderContext reader) {
    if (reader instanceof RichSourceReaderContext task) {
      skipped = task.getRuntimeContext().getLongCounter(SKIPPED_RECORDS);
    }
  }

  /** The assembled row, or null if it is not to be emitted. */
  public @Nullable BinaryRowData admit(RowAssembler row, R record) throws IOException {
    BadValue fault = row.worstFault();
    if (fault != null) {
      badValues.inc();
      report(record, "BAD_VALUE", fault::describe);
      if (onError != OnError.NULL || fault.dropsRow()) {
        skipped.add(1L);
        return null;
      }
    }
    if (row.wasFilteredOut()) {
      return null;
    }
    countRow();
    return row.finish();
  }

  /** Counts a row that had no fault towards the LIMIT. */
  public void countRow() {
    rowsLeft--;
  }

  /** Deals with a record that cannot be taken apart. */
  public void rejectBroken(R record, String reason) throws IOException {
    brokenRecords.inc();
    report(record, "BROKEN_RECORD", () -> reason);
    skipped.add(1L);
  }

  /** Takes back Flink's count of something fetched that is no record. */
  public void uncount() {
    records.dec();
  }

  public boolean limitReached() {
    return rowsLeft <= 0;
  }

  public void flush() throws IOException {
    if (unflushed && deadLetters != null) {
      deadLetters.flush();
      unflushed = false;
    }
  }

  @Override
  public void close() throws IOException {
    if (deadLetters != null) {
      deadLetters.close();
    }
  }

  private void report(R record, String code, Supplier<String> reason) throws IOException {
    errors.inc();
    if (onError == OnError.FAIL) {
      throw new BadRecordException(
          "%s: %s: %s. To go on past such records, set '%s' to null, skip or dead-letter."
              .formatted(code, place.apply(record), reason.get(), OnError.OPTION.key()));
    }
    if (deadLetters != null) {
      deadLetters.write(record, reason.get());
      unflushed = true;
    }
    long now = System.nanoTime();
    if (++badRecords <= ALWAYS_LOGGED || now - lastLogged >= LOG_INTERVAL_NANOS) {
      lastLogged = now;
      LOG.warn("{}: {}: {} ({} so far)", code, place.apply(record), reason.get(), badRecords);
    }
  }
}
