package io.sluice.kafka.scan;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.table.data.RowData;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Lets the watermark pass the partitions of one reader that have nothing to read. A plain time-out
 * would also pass a partition that is behind or unreachable, and make its records late; so this
 * goes by the broker's word that the partition's end has not moved.
 */
final class IdlePartitions {
  static final int REPORTS_PER_TIMEOUT = 4;

  private final boolean enabled;
  private final Map<TopicPartition, State> states = new HashMap<>();
  private @Nullable ReaderOutput<RowData> output;
  private @Nullable State current;
  private int reportsWithoutSplits;

  /** Where the partitions begin and end, as the enumerator last heard. */
  record Report(Map<TopicPartition, Long> earliest, Map<TopicPartition, Long> ends)
      implements SourceEvent {
    static final Report UNKNOWN = new Report(Map.of(), Map.of());
  }

  /** A reader's word that it is closing: a report to a task that has ended would fail the job. */
  record Farewell() implements SourceEvent {}

  private static final class State {
    final TopicPartition partition;
    long next;
    long reportedNext;
    long reportedEnd = -1;
    int quietReports;
    boolean idle;

    State(KafkaPartitionSplit split) {
      partition = split.getTopicPartition();
      next = split.getStartingOffset();
      reportedNext = next;
    }
  }

  IdlePartitions(boolean enabled) {
    this.enabled = enabled;
  }

  void add(List<KafkaPartitionSplit> splits) {
    splits.forEach(split -> states.put(split.getTopicPartition(), new State(split)));
  }

  void polled(ReaderOutput<RowData> readerOutput) {
    if (output != readerOutput) {
      output = readerOutput;
    }
  }

  /** Notes that a record is being read, after which the partition goes on at this offset. */
  void saw(TopicPartition partition, long next) {
    if (enabled) {
      State state = current;
      if (state == null || !state.partition.equals(partition)) {
        state = requireNonNull(states.get(partition));
        current = state;
      }
      state.next = next;
      setIdle(state, false);
    }
  }

  void consider(Report report) {
    for (State state : states.values()) {
      long end = report.ends().getOrDefault(state.partition, -1L);
      long next = Math.max(state.next, report.earliest().getOrDefault(state.partition, 0L));
      // Transaction markers at the end count as read: see Batch.Slice.
      boolean quiet =
          end >= 0 && end == state.reportedEnd && state.next == state.reportedNext && next >= end;
      state.quietReports = quiet ? state.quietReports + 1 : 0;
      state.reportedEnd = end;
      state.reportedNext = state.next;
      setIdle(state, state.quietReports >= REPORTS_PER_TIMEOUT);
    }

    reportsWithoutSplits = states.isEmpty() ? reportsWithoutSplits + 1 : 0;
    if (output != null && reportsWithoutSplits >= REPORTS_PER_TIMEOUT) {
      output.markIdle();
    }
  }

  private void setIdle(State state, boolean idle) {
    // Idleness is said anew each time, since a watermark that was still due would have ended it.
    if ((idle || state.idle) && output != null) {
      state.idle = idle;
      SourceOutput<RowData> split =
          output.createOutputForSplit(KafkaPartitionSplit.toSplitId(state.partition));
      if (idle) {
        split.markIdle();
      } else {
        split.markActive();
      }
    }
  }
}
