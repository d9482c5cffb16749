package io.sluice.query.source;

import org.apache.flink.api.common.accumulators.LongCounter;
import org.apache.flink.api.common.accumulators.LongMaximum;
import org.apache.flink.api.common.functions.RuntimeContext;

/** What one reader tells the client, in accumulators, which Flink adds up over all readers. */
final class ReaderReport {
  static final String RECORDS = "sluice.records";
  static final String LAG = "sluice.lag";
  static final String READERS_WITH_LAG = "sluice.readers-with-lag";
  static final String CHECKPOINT_TIME = "sluice.checkpoint-time";

  /** Followed by the source's number, as is {@link #ENDED}. */
  static final String PARALLELISM = "sluice.parallelism.";

  static final String ENDED = "sluice.ended.";

  private final ObservedContext context;
  private final LongCounter records;
  private final LongCounter lag;
  private final LongCounter readersWithLag;
  private final LongCounter ended;
  private final LongMaximum checkpointTime = new LongMaximum(0);

  ReaderReport(ObservedContext context, int source) {
    this.context = context;
    RuntimeContext runtime = context.getRuntimeContext();
    records = runtime.getLongCounter(RECORDS);
    lag = runtime.getLongCounter(LAG);
    readersWithLag = runtime.getLongCounter(READERS_WITH_LAG);
    ended = runtime.getLongCounter(ENDED + source);
    runtime.addAccumulator(CHECKPOINT_TIME, checkpointTime);
    runtime.addAccumulator(PARALLELISM + source, new LongMaximum(context.currentParallelism()));
  }

  void update() {
    set(records, context.metricGroup().getIOMetricGroup().getNumRecordsInCounter().getCount());
    Long pending = context.pendingRecords();
    if (pending != null) {
      set(lag, pending);
      set(readersWithLag, 1);
    }
  }

  void checkpointCompleted() {
    checkpointTime.add(System.currentTimeMillis());
  }

  void ended() {
    set(ended, 1);
  }

  private static void set(LongCounter counter, long value) {
    counter.add(value - counter.getLocalValuePrimitive());
  }
}
