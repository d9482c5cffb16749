package io.sluice.kafka.scan;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.flink.connector.base.source.reader.splitreader.SplitReader;
import org.apache.flink.connector.base.source.reader.splitreader.SplitsChange;
import org.apache.flink.connector.kafka.source.KafkaSourceOptions;
import org.apache.flink.connector.kafka.source.metrics.KafkaSourceReaderMetrics;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetCommitCallback;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.WakeupException;

/**
 * Fetches one reader's partitions up to their stopping offsets, on the fetcher's thread. It gathers
 * polls into batches: a batch takes a whole fetch if it can, so that the next fetch arrives while
 * its records are converted.
 */
final class PartitionFetcher implements SplitReader<Batch.Slice, KafkaPartitionSplit> {
  static final int BATCH_RECORDS = 10_000;
  private static final int BATCH_BYTES = 8 << 20;
  private static final Duration POLL_TIMEOUT = Duration.ofSeconds(10);

  private final PollBudget keys = new PollBudget();
  private final PollBudget values = new PollBudget();
  private final Map<TopicPartition, Range> unfinished = new HashMap<>();
  private final KafkaConsumer<byte[], byte[]> consumer;
  private final KafkaSourceReaderMetrics metrics;
  private final ConversionAhead ahead;
  private final int fullPoll;
  private boolean commits;
  private boolean passedAStop;
  private Batch batch = new Batch();

  /** The offsets of a partition that are in no batch yet. */
  private static final class Range {
    final long stop;
    long next;

    Range(KafkaPartitionSplit split) {
      stop = split.getStoppingOffset().orElse(Long.MAX_VALUE);
      next = split.getStartingOffset();
    }

    boolean isEmpty() {
      return Math.max(0, next) >= stop;
    }
  }

  PartitionFetcher(Properties settings, KafkaSourceReaderMetrics metrics, ConversionAhead ahead) {
    this.metrics = metrics;
    this.ahead = ahead;
    consumer = new KafkaConsumer<>(settings, keys, values);
    fullPoll =
        Integer.parseInt(settings.getProperty(ConsumerConfig.MAX_POLL_RECORDS_CONFIG).strip());
    commits = Boolean.parseBoolean(settings.getProperty(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG));
    if (KafkaSourceOptions.getOption(
        settings, KafkaSourceOptions.REGISTER_KAFKA_CONSUMER_METRICS, Boolean::parseBoolean)) {
      metrics.registerKafkaConsumerMetrics(consumer);
    }
    metrics.registerNumBytesIn(consumer);
  }

  /** Splits are only ever added. */
  @Override
  public void handleSplitsChanges(SplitsChange<KafkaPartitionSplit> change) {
    change.splits().forEach(split -> unfinished.put(split.getTopicPartition(), new Range(split)));
    finishEmptyRanges();
    consumer.assign(unfinished.keySet());
    List<TopicPartition> added = unfinishedOf(change.splits());
    for (TopicPartition partition : added) {
      if (range(partition).next == KafkaPartitionSplit.EARLIEST_OFFSET) {
        consumer.seekToBeginning(List.of(partition));
      } else {
        consumer.seek(partition, range(partition).next);
      }
    }
    added.forEach(partition -> range(partition).next = awaitPosition(partition));
    dropEmptyRanges();
  }

  @Override
  public Batch fetch() {
    if (!unfinished.isEmpty() && batch.finishedSplits().isEmpty()) {
      gatherPolls();
      unfinished.forEach(this::passOffsetsWithoutRecords);
      dropEmptyRanges();
      metrics.updateNumBytesInCounter();
    }
    Batch gathered = batch;
    batch = new Batch();
    ahead.convert(gathered);
    return gathered;
  }

  private void gatherPolls() {
    long bytes = 0;
    passedAStop = false;
    ConsumerRecords<byte[], byte[]> polled;
    do {
      try {
        polled = consumer.poll(batch.records() == 0 ? POLL_TIMEOUT : Duration.ZERO);
      } catch (WakeupException otherWork) {
        return;
      }
      bytes += keys.reset() + values.reset();
      for (TopicPartition partition : polled.partitions()) {
        take(partition, polled.records(partition));
      }
    } while (polled.count() == fullPoll
        && bytes < BATCH_BYTES
        && batch.records() < BATCH_RECORDS
        && !passedAStop);
  }

  private void take(TopicPartition partition, List<ConsumerRecord<byte[], byte[]>> records) {
    Range range = range(partition);
    int count = records.size();
    while (count > 0 && records.get(count - 1).offset() >= range.stop) {
      count--;
    }
    passedAStop |= count < records.size();
    if (count > 0) {
      range.next = records.get(count - 1).offset() + 1;
      batch.add(
          partition, count == records.size() ? records : records.subList(0, count), range.next);
      metrics.maybeAddRecordsLagMetric(consumer, partition);
    }
  }

  private void passOffsetsWithoutRecords(TopicPartition partition, Range range) {
    long position;
    try {
      position = Math.min(consumer.position(partition, Duration.ZERO), range.stop);
    } catch (TimeoutException | WakeupException whileItsLeaderChanges) {
      return;
    }
    if (position > range.next) {
      range.next = position;
      batch.add(partition, List.of(), position);
    }
  }

  private long awaitPosition(TopicPartition partition) {
    try {
      return consumer.position(partition);
    } catch (WakeupException meantForAnEarlierPoll) {
      return consumer.position(partition);
    }
  }

  private void dropEmptyRanges() {
    if (finishEmptyRanges()) {
      consumer.assign(unfinished.keySet());
    }
  }

  private boolean finishEmptyRanges() {
    List<TopicPartition> empty =
        unfinished.entrySet().stream()
            .filter(entry -> entry.getValue().isEmpty())
            .map(Map.Entry::getKey)
            .toList();
    for (TopicPartition partition : empty) {
      unfinished.remove(partition);
      metrics.removeRecordsLagMetric(partition);
      batch.finish(partition);
    }
    return !empty.isEmpty();
  }

  private Range range(TopicPartition partition) {
    return requireNonNull(unfinished.get(partition));
  }

  private List<TopicPartition> unfinishedOf(Collection<KafkaPartitionSplit> splits) {
    return splits.stream()
        .map(KafkaPartitionSplit::getTopicPartition)
        .filter(unfinished::containsKey)
        .toList();
  }

  @Override
  public void pauseOrResumeSplits(
      Collection<KafkaPartitionSplit> toPause, Collection<KafkaPartitionSplit> toResume) {
    consumer.resume(unfinishedOf(toResume));
    consumer.pause(unfinishedOf(toPause));
  }

  void commit(Map<TopicPartition, OffsetAndMetadata> offsets, OffsetCommitCallback done) {
    commits = true;
    consumer.commitAsync(offsets, done);
  }

  @Override
  public void wakeUp() {
    consumer.wakeup();
  }

  /** The last fetch finds nothing, and only a commit is worth waiting behind it. */
  @Override
  public void close() {
    if (commits) {
      consumer.close();
    } else {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
  }
}
