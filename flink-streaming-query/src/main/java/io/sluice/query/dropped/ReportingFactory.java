package io.sluice.query.dropped;

import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.accumulators.LongCounter;
import org.apache.flink.metrics.Counter;
import org.apache.flink.streaming.api.operators.SimpleOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;

/**
 * Shows an operator's metrics of late rows as accumulators. A client cannot read metrics once the
 * job has ended, and before that only every ten seconds.
 */
final class ReportingFactory<T> extends SimpleOperatorFactory<T> {
  static final String METRIC = "numLateRecordsDropped";

  private static final long serialVersionUID = 1L;
  private static final List<String> METRICS =
      List.of(METRIC, "leftNumLateRecordsDropped", "rightNumLateRecordsDropped");

  ReportingFactory(StreamOperator<T> operator) {
    super(operator);
  }

  @Override
  @SuppressWarnings("TypeParameterUnusedInFormals") // The signature is Flink's.
  public <O extends StreamOperator<T>> O createStreamOperator(StreamOperatorParameters<T> task) {
    O operator = super.createStreamOperator(task);
    // An operator makes its counters as it opens, and mail is read after that and before any row.
    task.getMailboxExecutor().execute(() -> report(operator, task), "Report late rows");
    return operator;
  }

  private void report(StreamOperator<T> operator, StreamOperatorParameters<T> task) {
    // The AbstractMetricGroup of Flink 2.2 gives a counter only to the one who makes it.
    Map<?, ?> metrics = (Map<?, ?>) LateRows.field(operator.getMetricGroup(), "metrics");
    for (String name : METRICS) {
      if (metrics.get(name) instanceof Counter counter) {
        task.getContainingTask()
            .getEnvironment()
            .getAccumulatorRegistry()
            .getUserMap()
            .put(LateRows.ACCUMULATORS + operator.getOperatorID() + name, new Reading(counter));
      }
    }
  }

  /** Reads the counter whenever Flink sends the accumulators off, so that a row costs nothing. */
  private static final class Reading extends LongCounter {
    private static final long serialVersionUID = 1L;

    private final transient Counter counter;

    Reading(Counter counter) {
      this.counter = counter;
    }

    private Object writeReplace() {
      return new LongCounter(counter.getCount());
    }
  }
}
