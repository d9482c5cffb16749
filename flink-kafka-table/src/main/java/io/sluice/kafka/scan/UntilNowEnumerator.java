package io.sluice.kafka.scan;

import java.util.HashSet;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumState;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.kafka.common.TopicPartition;

/** Tells the readers that no more splits will come, once every expected partition has a reader. */
final class UntilNowEnumerator extends ForwardingEnumerator {
  private static final long CHECK_MILLIS = 50;

  private final SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> enumerator;
  private final SplitEnumeratorContext<KafkaPartitionSplit> context;
  private final Set<TopicPartition> expected;
  private final Set<Integer> waitingReaders = new HashSet<>();

  UntilNowEnumerator(
      SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> enumerator,
      SplitEnumeratorContext<KafkaPartitionSplit> context,
      Set<TopicPartition> expected) {
    this.enumerator = enumerator;
    this.context = context;
    this.expected = expected;
  }

  @Override
  protected SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> wrapped() {
    return enumerator;
  }

  @Override
  public void start() {
    enumerator.start();
    context.callAsync(() -> true, (tick, error) -> signalIfAllAssigned(), 0, CHECK_MILLIS);
  }

  private void signalIfAllAssigned() {
    if (!waitingReaders.isEmpty() && assigned().containsAll(expected)) {
      waitingReaders.retainAll(context.registeredReaders().keySet());
      waitingReaders.forEach(context::signalNoMoreSplits);
      waitingReaders.clear();
    }
  }

  private Set<TopicPartition> assigned() {
    try {
      // The state is the only view of the assignments, and taking it changes nothing.
      return enumerator.snapshotState(-1).assignedSplits().stream()
          .map(KafkaPartitionSplit::getTopicPartition)
          .collect(Collectors.toSet());
    } catch (Exception e) {
      throw new IllegalStateException("Could not list the assigned partitions", e);
    }
  }

  @Override
  public void addReader(int subtask) {
    enumerator.addReader(subtask);
    waitingReaders.add(subtask);
  }
}
