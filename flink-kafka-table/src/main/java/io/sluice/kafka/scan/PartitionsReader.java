package io.sluice.kafka.scan;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.base.source.reader.SingleThreadMultiplexSourceReaderBase;
import org.apache.flink.connector.base.source.reader.fetcher.SingleThreadFetcherManager;
import org.apache.flink.connector.base.source.reader.fetcher.SplitFetcher;
import org.apache.flink.connector.base.source.reader.fetcher.SplitFetcherTask;
import org.apache.flink.connector.base.source.reader.splitreader.SplitReader;
import org.apache.flink.connector.kafka.source.metrics.KafkaSourceReaderMetrics;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplitState;
import org.apache.flink.table.data.RowData;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetCommitCallback;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a reader's offsets, for checkpoints and for its consumer group. */
final class PartitionsReader
    extends SingleThreadMultiplexSourceReaderBase<
        Batch.Slice, RowData, KafkaPartitionSplit, KafkaPartitionSplitState> {
  private static final Logger LOG = LoggerFactory.getLogger(PartitionsReader.class);

  private final KafkaSourceReaderMetrics metrics;
  private final boolean commitsOffsets;
  private final NavigableMap<Long, Map<TopicPartition, OffsetAndMetadata>> offsetsByCheckpoint =
      new TreeMap<>();

  /** These stay in checkpoints, so that a later run can read on from where they ended. */
  private final List<KafkaPartitionSplit> finished = new ArrayList<>();

  private volatile Map<TopicPartition, OffsetAndMetadata> committed = Map.of();

  PartitionsReader(
      Supplier<SplitReader<Batch.Slice, KafkaPartitionSplit>> fetchers,
      RowEmitter emitter,
      ScanSettings settings,
      SourceReaderContext context) {
    super(
        new Fetchers(fetchers),
        emitter,
        Configuration.fromMap(settings.client().values()),
        context);
    metrics = emitter.metrics();
    commitsOffsets = settings.commitsOnCheckpoints();
  }

  @Override
  protected KafkaPartitionSplitState initializedState(KafkaPartitionSplit split) {
    metrics.registerTopicPartition(split.getTopicPartition());
    return new KafkaPartitionSplitState(split);
  }

  @Override
  protected KafkaPartitionSplit toSplitType(String id, KafkaPartitionSplitState state) {
    return state.toKafkaPartitionSplit();
  }

  @Override
  protected void onSplitFinished(Map<String, KafkaPartitionSplitState> splits) {
    splits.values().forEach(state -> finished.add(state.toKafkaPartitionSplit()));
  }

  @Override
  public List<KafkaPartitionSplit> snapshotState(long checkpointId) {
    List<KafkaPartitionSplit> splits = new ArrayList<>(super.snapshotState(checkpointId));
    splits.addAll(finished);
    if (commitsOffsets) {
      Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
      for (KafkaPartitionSplit split : splits) {
        if (split.getStartingOffset() >= 0) {
          offsets.put(split.getTopicPartition(), new OffsetAndMetadata(split.getStartingOffset()));
        }
      }
      offsetsByCheckpoint.put(checkpointId, offsets);
    }
    return splits;
  }

  @Override
  public void notifyCheckpointComplete(long checkpointId) {
    Map<TopicPartition, OffsetAndMetadata> offsets = offsetsByCheckpoint.get(checkpointId);
    offsetsByCheckpoint.headMap(checkpointId, true).clear();
    if (offsets == null || offsets.isEmpty()) {
      return;
    }
    // A reader that has ended has no consumer, and would make one for each checkpoint.
    if (getNumberOfCurrentlyAssignedSplits() > 0 || !offsets.equals(committed)) {
      ((Fetchers) splitFetcherManager)
          .commit(offsets, (stored, failure) -> noteCommit(offsets, failure));
    }
  }

  /** A failed commit loses nothing: the checkpoint has the offsets. */
  private void noteCommit(
      Map<TopicPartition, OffsetAndMetadata> offsets, @Nullable Exception failure) {
    if (failure != null) {
      LOG.warn("Could not commit the consumer group's offsets", failure);
      metrics.recordFailedCommit();
      return;
    }
    committed = offsets;
    metrics.recordSucceededCommit();
    offsets.forEach((partition, next) -> metrics.recordCommittedOffset(partition, next.offset()));
  }

  private static final class Fetchers
      extends SingleThreadFetcherManager<Batch.Slice, KafkaPartitionSplit> {
    Fetchers(Supplier<SplitReader<Batch.Slice, KafkaPartitionSplit>> readers) {
      super(readers);
    }

    /** Only a fetcher's own thread may use its consumer. */
    void commit(Map<TopicPartition, OffsetAndMetadata> offsets, OffsetCommitCallback done) {
      SplitFetcher<Batch.Slice, KafkaPartitionSplit> running = getRunningFetcher();
      SplitFetcher<Batch.Slice, KafkaPartitionSplit> fetcher =
          running == null ? createSplitFetcher() : running;
      fetcher.enqueueTask(
          new SplitFetcherTask() {
            @Override
            public boolean run() {
              ((PartitionFetcher) fetcher.getSplitReader()).commit(offsets, done);
              return true;
            }

            @Override
            public void wakeUp() {}
          });
      if (running == null) {
        startFetcher(fetcher);
      }
    }
  }
}
