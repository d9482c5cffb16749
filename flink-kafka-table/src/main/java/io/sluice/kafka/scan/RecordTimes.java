package io.sluice.kafka.scan;

import static java.util.Objects.requireNonNull;

import io.sluice.kafka.client.ClientSettings;
import io.sluice.kafka.client.Cluster;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.record.TimestampType;

/**
 * Finds offsets by time. The broker's own look-up is only a hint. It can answer with a transaction
 * marker or an aborted record. It can also answer "none" where there are such records, since it
 * searches one segment alone, which compaction may have emptied (UnifiedLog of Kafka 4.2).
 */
record RecordTimes(Cluster cluster, ClientSettings client) {
  private static final Duration POLL_TIMEOUT = Duration.ofMillis(500);

  /** For each partition an offset before which no record has its time or a later one. */
  Map<TopicPartition, Long> floors(Map<TopicPartition, Long> times) {
    return floors(times, cluster.ends(times.keySet()));
  }

  /** For each partition the first record with its time or a later one, or else the end. */
  Map<TopicPartition, Long> firstRecords(Map<TopicPartition, Long> times) {
    Map<TopicPartition, Long> ends = cluster.ends(times.keySet());
    Map<TopicPartition, Long> offsets = new HashMap<>(ends);
    search(times, floors(times, ends), ends)
        .forEach((partition, record) -> offsets.put(partition, record.offset()));
    return offsets;
  }

  /**
   * Where partitions reach their times for good, for those that do. Producers' times come in any
   * order, so this holds only from a record that the broker stamped, in a topic where it still
   * does.
   */
  Map<TopicPartition, Long> ceilings(Map<TopicPartition, Long> times) {
    Map<String, Boolean> stamped = new HashMap<>();
    Map<TopicPartition, Long> ordered = new HashMap<>(times);
    ordered.keySet().removeIf(p -> !stamped.computeIfAbsent(p.topic(), cluster::usesLogAppendTime));
    Map<TopicPartition, Long> offsets = new HashMap<>();
    search(ordered, cluster.firstAtOrAfter(ordered), cluster.ends(ordered.keySet()))
        .forEach(
            (partition, record) -> {
              if (record.timestampType() == TimestampType.LOG_APPEND_TIME) {
                offsets.put(partition, record.offset());
              }
            });
    return offsets;
  }

  /**
   * @param ends asked for first, so that a record which arrives meanwhile is not passed over
   */
  private Map<TopicPartition, Long> floors(
      Map<TopicPartition, Long> times, Map<TopicPartition, Long> ends) {
    Map<TopicPartition, Long> floors = cluster.firstAtOrAfter(times);
    List<TopicPartition> unanswered =
        times.keySet().stream().filter(partition -> !floors.containsKey(partition)).toList();
    cluster
        .latestTimes(unanswered)
        .forEach(
            (partition, latest) -> {
              if (latest < requireNonNull(times.get(partition))) {
                floors.put(partition, ends.get(partition));
              }
            });
    floors.putAll(
        cluster.earliest(unanswered.stream().filter(p -> !floors.containsKey(p)).toList()));
    return floors;
  }

  /** Reads each partition from its start to its end, until a record has reached its time. */
  private Map<TopicPartition, ConsumerRecord<Boolean, Boolean>> search(
      Map<TopicPartition, Long> times,
      Map<TopicPartition, Long> starts,
      Map<TopicPartition, Long> ends) {
    Map<TopicPartition, ConsumerRecord<Boolean, Boolean>> found = new HashMap<>();
    Map<TopicPartition, Long> open = new HashMap<>(starts);
    open.entrySet().removeIf(start -> start.getValue() >= ends.getOrDefault(start.getKey(), 0L));
    if (open.isEmpty()) {
      return found;
    }
    KafkaConsumer<Boolean, Boolean> consumer = connect();
    try {
      consumer.assign(open.keySet());
      open.forEach(consumer::seek);
      for (Instant heard = Instant.now(); !open.isEmpty(); ) {
        ConsumerRecords<Boolean, Boolean> polled = consumer.poll(POLL_TIMEOUT);
        for (TopicPartition partition : polled.nextOffsets().keySet()) {
          heard = Instant.now();
          long time = requireNonNull(times.get(partition));
          long end = requireNonNull(ends.get(partition));
          polled.records(partition).stream()
              .filter(record -> record.timestamp() >= time && record.offset() < end)
              .findFirst()
              .ifPresent(record -> found.put(partition, record));
          if (found.containsKey(partition) || consumer.position(partition) >= end) {
            open.remove(partition);
            consumer.pause(List.of(partition));
          }
        }
        cluster.requireAnswerSince(heard);
      }
    } finally {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
    return found;
  }

  /** A consumer that belongs to no group, and keeps no key or value. */
  private KafkaConsumer<Boolean, Boolean> connect() {
    Properties properties = client.toProperties();
    properties.remove(ConsumerConfig.GROUP_ID_CONFIG);
    properties.remove(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG);
    properties.remove(ConsumerConfig.INTERCEPTOR_CLASSES_CONFIG);
    properties.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
    return new KafkaConsumer<>(properties, (topic, key) -> true, (topic, value) -> true);
  }
}
