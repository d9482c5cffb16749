package io.sluice.kafka.scan;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumState;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Reads on from the state of a scan that had stopping offsets. In version 1 of that state, readers
 * kept nothing of the partitions that they had finished. So this waits to hear what each reader
 * holds, and gives the other partitions out again, from the offsets at which they stopped.
 */
final class ReopeningEnumerator extends ForwardingEnumerator {
  private final SplitEnumeratorContext<KafkaPartitionSplit> context;
  private final KafkaSourceEnumState restored;
  private final Function<KafkaSourceEnumState, ForwardingEnumerator> restore;
  private final Map<Integer, Set<TopicPartition>> heldByReader = new HashMap<>();
  private @Nullable ForwardingEnumerator enumerator;

  /** A reader's word, as it starts, of the partitions that it was restored with. */
  record Held(Set<TopicPartition> partitions) implements SourceEvent {}

  ReopeningEnumerator(
      SplitEnumeratorContext<KafkaPartitionSplit> context,
      KafkaSourceEnumState restored,
      Function<KafkaSourceEnumState, ForwardingEnumerator> restore) {
    this.context = context;
    this.restored = restored;
    this.restore = restore;
  }

  static boolean hasStops(KafkaSourceEnumState state) {
    return state.assignedSplits().stream().anyMatch(split -> split.getStoppingOffset().isPresent());
  }

  @Override
  protected SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> wrapped() {
    return requireNonNull(enumerator);
  }

  @Override
  public void start() {}

  @Override
  public void handleSourceEvent(int reader, SourceEvent event) {
    if (enumerator != null) {
      super.handleSourceEvent(reader, event);
    } else if (event instanceof Held held) {
      heldByReader.put(reader, held.partitions());
      if (heldByReader.size() == context.currentParallelism()) {
        enumerator = restore.apply(reopened());
        super.start();
        context.registeredReaders().keySet().forEach(super::addReader);
      }
    }
  }

  private KafkaSourceEnumState reopened() {
    List<KafkaPartitionSplit> assigned = new ArrayList<>();
    List<KafkaPartitionSplit> unassigned = new ArrayList<>(restored.unassignedSplits());
    for (KafkaPartitionSplit split : restored.assignedSplits()) {
      TopicPartition partition = split.getTopicPartition();
      long start = split.getStartingOffset();
      // A stop at 0 says only that nothing was read, perhaps of a partition that begins later.
      long next = split.getStoppingOffset().filter(stop -> stop > Math.max(0, start)).orElse(start);
      boolean held = heldByReader.values().stream().anyMatch(all -> all.contains(partition));
      (held ? assigned : unassigned).add(new KafkaPartitionSplit(partition, next));
    }
    return new KafkaSourceEnumState(assigned, unassigned, restored.initialDiscoveryFinished());
  }

  @Override
  public void addReader(int reader) {
    if (enumerator != null) {
      super.addReader(reader);
    }
  }

  @Override
  public void addSplitsBack(List<KafkaPartitionSplit> splits, int reader) {
    if (enumerator != null) {
      super.addSplitsBack(splits, reader);
    }
  }

  @Override
  public KafkaSourceEnumState snapshotState(long checkpointId) throws Exception {
    return enumerator == null ? restored : super.snapshotState(checkpointId);
  }

  @Override
  public void notifyCheckpointComplete(long checkpointId) throws Exception {
    if (enumerator != null) {
      super.notifyCheckpointComplete(checkpointId);
    }
  }

  @Override
  public void close() throws IOException {
    if (enumerator != null) {
      super.close();
    }
  }
}
