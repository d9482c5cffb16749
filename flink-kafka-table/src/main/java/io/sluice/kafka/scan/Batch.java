package io.sluice.kafka.scan;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.flink.connector.base.source.reader.RecordsWithSplitIds;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** What the fetcher's thread hands to the task at one time. */
final class Batch implements RecordsWithSplitIds<Batch.Slice> {
  private final List<Slice> slices = new ArrayList<>();
  private final Set<String> finished = new HashSet<>();
  private int records;
  private int nextSlice;
  private @Nullable Slice current;
  private volatile boolean taken;

  /**
   * Records that follow one another in a partition, and the task's place among them. A slice with
   * none stands for offsets that hold no record to read, such as transaction markers. They count as
   * read, or else they would look like lost data once retention had taken them.
   */
  static final class Slice {
    final TopicPartition partition;

    /** The offset at which the partition goes on. */
    final long nextOffset;

    /** Null in the place of a record that is in {@link #converted}. */
    final List<@Nullable ConsumerRecord<byte[], byte[]>> records;

    @Nullable ConvertedRows converted;
    int index = -1;

    private Slice(
        TopicPartition partition, long nextOffset, List<ConsumerRecord<byte[], byte[]>> records) {
      this.partition = partition;
      this.nextOffset = nextOffset;
      this.records = new ArrayList<>(records);
    }
  }

  void add(TopicPartition partition, List<ConsumerRecord<byte[], byte[]>> polled, long nextOffset) {
    slices.add(new Slice(partition, nextOffset, polled));
    records += polled.size();
  }

  void finish(TopicPartition partition) {
    finished.add(KafkaPartitionSplit.toSplitId(partition));
  }

  List<Slice> slices() {
    return slices;
  }

  int records() {
    return records;
  }

  /** Whether the task has come to this batch. */
  boolean isTaken() {
    return taken;
  }

  @Override
  public @Nullable String nextSplit() {
    taken = true;
    current = nextSlice < slices.size() ? slices.get(nextSlice++) : null;
    return current == null ? null : KafkaPartitionSplit.toSplitId(current.partition);
  }

  /** The slice, moved on to its next record. */
  @Override
  public @Nullable Slice nextRecordFromSplit() {
    Slice slice = requireNonNull(current);
    return ++slice.index < Math.max(1, slice.records.size()) ? slice : null;
  }

  @Override
  public Set<String> finishedSplits() {
    return finished;
  }

  /** The fetcher keeps its last batch, which must not keep the records. */
  @Override
  public void recycle() {
    slices.clear();
  }
}
