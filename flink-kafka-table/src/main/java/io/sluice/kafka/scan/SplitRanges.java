package io.sluice.kafka.scan;

import static org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit.EARLIEST_OFFSET;
import static org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit.NO_STOPPING_OFFSET;

import io.sluice.kafka.client.Cluster;
import io.sluice.kafka.client.DataLossException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Settles which offsets of its splits a reader reads, in a scan that a later run may go on from.
 *
 * @param runEnds where this run stops in each partition that there is; null if it never does
 */
record SplitRanges(ScanSettings settings, @Nullable Map<TopicPartition, Long> runEnds) {
  List<KafkaPartitionSplit> of(List<KafkaPartitionSplit> splits) {
    Map<TopicPartition, Long> starts = new HashMap<>();
    splits.forEach(split -> starts.put(split.getTopicPartition(), split.getStartingOffset()));
    Set<TopicPartition> pastTheEnd = pastTheEnd(starts);
    if (!pastTheEnd.isEmpty() || starts.containsValue(EARLIEST_OFFSET)) {
      try (Cluster cluster = Cluster.connect(settings.client())) {
        settle(starts, pastTheEnd, cluster);
      }
    }
    return starts.entrySet().stream()
        .map(
            start ->
                new KafkaPartitionSplit(start.getKey(), start.getValue(), stop(start.getKey())))
        .toList();
  }

  private long stop(TopicPartition partition) {
    return runEnds == null ? NO_STOPPING_OFFSET : runEnds.getOrDefault(partition, 0L);
  }

  /** These are not fetched, so the broker would never say that their offsets are gone. */
  private Set<TopicPartition> pastTheEnd(Map<TopicPartition, Long> starts) {
    return starts.entrySet().stream()
        .filter(start -> runEnds != null && start.getValue() > stop(start.getKey()))
        .map(Map.Entry::getKey)
        .collect(Collectors.toSet());
  }

  private void settle(
      Map<TopicPartition, Long> starts, Set<TopicPartition> pastTheEnd, Cluster cluster) {
    Map<String, List<TopicPartition>> topics =
        cluster.partitions(starts.keySet().stream().map(TopicPartition::topic).distinct().toList());
    Set<TopicPartition> existing =
        topics.values().stream().flatMap(List::stream).collect(Collectors.toSet());
    Map<TopicPartition, Long> ends =
        cluster.highWatermarks(pastTheEnd.stream().filter(existing::contains).toList());
    Map<TopicPartition, Long> lost = new HashMap<>(starts);
    // A topic that a pattern no longer finds was only deleted.
    lost.entrySet()
        .removeIf(
            start ->
                !pastTheEnd.contains(start.getKey())
                    || !topics.containsKey(start.getKey().topic())
                    || start.getValue() <= ends.getOrDefault(start.getKey(), 0L));
    if (!lost.isEmpty() && settings.failOnDataLoss()) {
      throw DataLossException.of(lost, Map.of());
    }
    lost.keySet().forEach(partition -> starts.put(partition, EARLIEST_OFFSET));
    // "The earliest" would stay in checkpoints until a first record, and hide a loss before that.
    existing.removeIf(partition -> starts.getOrDefault(partition, 0L) != EARLIEST_OFFSET);
    starts.putAll(cluster.earliest(existing));
  }
}
