package io.sluice.query.dropped;

import java.util.Set;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.flink.annotation.Internal;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.SimpleOperatorFactory;
import org.apache.flink.streaming.api.operators.SimpleUdfStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.table.runtime.operators.aggregate.window.LocalSlicingWindowAggOperator;
import org.apache.flink.table.runtime.operators.sort.RowTimeSortOperator;

/** Makes a job count, in accumulators, the rows that its operators drop as late. */
@Internal
public final class LateRows {
  /** The start of the accumulators' names. */
  static final String ACCUMULATORS = "sluice.late-rows.";

  private static final Set<Class<?>> PLAIN =
      Set.of(SimpleOperatorFactory.class, SimpleUdfStreamOperatorFactory.class);

  private LateRows() {}

  /** Changes neither the job's result nor its state. */
  public static void count(StreamGraph job) {
    for (StreamNode node : job.getStreamNodes()) {
      if (node.getOperatorFactory() instanceof SimpleOperatorFactory<?> factory) {
        StreamOperator<?> operator = factory.getOperator();
        if (operator instanceof LocalSlicingWindowAggOperator firstPhase) {
          UncombinedLateRows.install(firstPhase);
        } else if (operator instanceof RowTimeSortOperator sort) {
          report(node, new CountingSort(sort));
        } else if (node.getStateKeySerializer() != null && PLAIN.contains(factory.getClass())) {
          // Only keyed operators have timers, and so a time that a row can be late for.
          report(node, operator);
        }
      }
    }
  }

  private static void report(StreamNode node, StreamOperator<?> operator) {
    StreamOperatorFactory<?> reporting = new ReportingFactory<>(operator);
    reporting.setChainingStrategy(node.getOperatorFactory().getChainingStrategy());
    node.setOperatorFactory(reporting);
  }

  /** A field that Flink 2.2 has no getter for. */
  static Object field(Object owner, String name) {
    try {
      return FieldUtils.readField(owner, name, true);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }
}
