package io.sluice.kafka.catalog;

import io.sluice.kafka.client.ClientSettings;
import io.sluice.kafka.client.Cluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** The values at both ends of every partition; of a small topic, all of them. */
final class TopicSample {
  static final int RECORDS_PER_END = 5000;

  private static final int BYTES_PER_END = 8 << 20;
  private static final int LEAST_PER_PARTITION = 10;
  private static final Map<String, String> DEFAULTS =
      Map.of(
          ConsumerConfig.ISOLATION_LEVEL_CONFIG,
          "read_committed",
          ConsumerConfig.FETCH_MAX_BYTES_CONFIG,
          Integer.toString(BYTES_PER_END));
  private static final Map<String, String> FIXED =
      Map.of(
          ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, "false",
          ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, "false",
          ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest",
          ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, "5");

  private final Consumer<byte[], byte[]> consumer;
  private final ClientSettings client;

  /** In a fixed order, so that the columns do not depend on which broker answers first. */
  private final Map<TopicPartition, List<byte[]>> values =
      new TreeMap<>(Comparator.comparingInt(TopicPartition::partition));

  private TopicSample(Consumer<byte[], byte[]> consumer, ClientSettings client) {
    this.consumer = consumer;
    this.client = client;
  }

  /** A range of one partition, and the bytes that may still be taken from it. */
  private static final class Window {
    private final long from;
    private final long to;
    private long bytesLeft;

    Window(long from, long to, long bytes) {
      this.from = from;
      this.to = to;
      bytesLeft = bytes;
    }
  }

  static List<byte[]> take(ClientSettings client, Cluster cluster, List<TopicPartition> all) {
    Map<TopicPartition, Long> starts = cluster.earliest(all);
    Map<TopicPartition, Long> ends = new HashMap<>(cluster.ends(all));
    ends.entrySet().removeIf(end -> end.getValue() <= starts.getOrDefault(end.getKey(), 0L));
    if (ends.isEmpty()) {
      return List.of();
    }
    Properties properties = client.withDefaults(DEFAULTS).with(FIXED).toProperties();
    properties.remove(ConsumerConfig.GROUP_ID_CONFIG);
    try (Consumer<byte[], byte[]> consumer =
        new KafkaConsumer<>(properties, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
      TopicSample sample = new TopicSample(consumer, client);
      sample.readEnds(starts, ends);
      return sample.values.values().stream().flatMap(List::stream).toList();
    }
  }

  private void readEnds(Map<TopicPartition, Long> starts, Map<TopicPartition, Long> ends) {
    int records = Math.max(LEAST_PER_PARTITION, RECORDS_PER_END / ends.size());
    long bytes = BYTES_PER_END / ends.size();
    Map<TopicPartition, Window> heads = new HashMap<>();
    ends.forEach((p, end) -> heads.put(p, new Window(starts.getOrDefault(p, 0L), end, bytes)));
    Map<TopicPartition, Long> reached = read(heads, records);
    Map<TopicPartition, Window> tails = new HashMap<>();
    reached.forEach(
        (partition, next) -> {
          // As many as the head took, so that large records still let the tail reach the end.
          long end = ends.getOrDefault(partition, next);
          long from = Math.max(next, end - values.getOrDefault(partition, List.of()).size());
          if (from < end) {
            tails.put(partition, new Window(from, end, 2 * bytes));
          }
        });
    read(tails, 2 * records);
  }

  /**
   * Reads until each partition has this many values, or its window ends.
   *
   * @return for each partition, the offset after the last value taken
   */
  private Map<TopicPartition, Long> read(Map<TopicPartition, Window> windows, int most) {
    Map<TopicPartition, Long> reached = new HashMap<>();
    Map<TopicPartition, Window> open = new HashMap<>(windows);
    consumer.assign(open.keySet());
    open.forEach((partition, window) -> consumer.seek(partition, window.from));
    Duration patience =
        Duration.ofMillis(
            Long.parseLong(client.get(ConsumerConfig.DEFAULT_API_TIMEOUT_MS_CONFIG).orElseThrow()));
    long deadline = System.nanoTime() + 2 * patience.toNanos();
    // Each partition may overrun its share by a record, which adds up over thousands of them.
    long bytesLeft = 4L * BYTES_PER_END;
    while (!open.isEmpty() && bytesLeft > 0 && System.nanoTime() - deadline < 0) {
      for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(50))) {
        TopicPartition partition = new TopicPartition(record.topic(), record.partition());
        Window window = open.get(partition);
        if (window != null && record.offset() < window.to && record.value() != null) {
          List<byte[]> taken = values.computeIfAbsent(partition, unseen -> new ArrayList<>());
          taken.add(record.value());
          reached.put(partition, record.offset() + 1);
          window.bytesLeft -= record.value().length;
          bytesLeft -= record.value().length;
          if (taken.size() >= most || window.bytesLeft <= 0) {
            open.remove(partition);
          }
        }
      }
      open.entrySet().removeIf(entry -> consumer.position(entry.getKey()) >= entry.getValue().to);
      consumer.pause(windows.keySet().stream().filter(p -> !open.containsKey(p)).toList());
    }
    if (!open.isEmpty() && bytesLeft > 0) {
      throw new TimeoutException(
          "%s did not send a sample of %s in time.".formatted(client, open.keySet()));
    }
    consumer.resume(windows.keySet());
    return reached;
  }
}
