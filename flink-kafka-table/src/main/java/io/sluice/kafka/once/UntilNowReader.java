package io.sluice.kafka.once;

import io.sluice.core.once.ForwardingReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.core.io.InputStatus;
import org.apache.kafka.common.TopicPartition;

/** Gives each split a stopping offset, and keeps it in the state, open-ended, once it is read. */
final class UntilNowReader<T> extends ForwardingReader<T, KafkaPartitionSplit> {
  private final Map<TopicPartition, Long> ends;

  /** Where the next run starts in each partition, once this one has finished it. */
  private final Map<TopicPartition, Long> finalOffsets = new HashMap<>();

  /** Splits with nothing to read, which must not hold back the watermark. */
  private final List<String> toRelease = new ArrayList<>();

  UntilNowReader(SourceReader<T, KafkaPartitionSplit> reader, Map<TopicPartition, Long> ends) {
    super(reader);
    this.ends = ends;
  }

  @Override
  public void addSplits(List<KafkaPartitionSplit> splits) {
    List<KafkaPartitionSplit> bounded = new ArrayList<>();
    for (KafkaPartitionSplit split : splits) {
      TopicPartition partition = split.getTopicPartition();
      long start = split.getStartingOffset();
      Long end = ends.get(partition);
      if (end == null || start >= end) {
        finalOffsets.put(partition, start);
        toRelease.add(split.splitId());
      } else {
        finalOffsets.put(partition, end);
        bounded.add(new KafkaPartitionSplit(partition, start, end));
      }
    }
    if (!bounded.isEmpty()) {
      super.addSplits(bounded);
    }
  }

  @Override
  public InputStatus pollNext(ReaderOutput<T> output) throws Exception {
    if (!toRelease.isEmpty()) {
      toRelease.forEach(output::releaseOutputForSplit);
      toRelease.clear();
    }
    return super.pollNext(output);
  }

  @Override
  public List<KafkaPartitionSplit> snapshotState(long checkpointId) {
    Map<TopicPartition, Long> offsets = new HashMap<>(finalOffsets);
    for (KafkaPartitionSplit unfinished : super.snapshotState(checkpointId)) {
      offsets.put(unfinished.getTopicPartition(), unfinished.getStartingOffset());
    }
    return offsets.entrySet().stream()
        .map(offset -> new KafkaPartitionSplit(offset.getKey(), offset.getValue()))
        .toList();
  }
}
