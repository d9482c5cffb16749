package io.sluice.kafka.sink;

import static org.apache.kafka.clients.producer.ProducerConfig.BATCH_SIZE_CONFIG;
import static org.apache.kafka.clients.producer.ProducerConfig.BUFFER_MEMORY_CONFIG;
import static org.apache.kafka.clients.producer.ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG;
import static org.apache.kafka.clients.producer.ProducerConfig.LINGER_MS_CONFIG;
import static org.apache.kafka.clients.producer.ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG;

import io.sluice.kafka.client.Cluster;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/**
 * Fits a producer's batches to the partitions that it fills at one time. Each takes a whole {@code
 * batch.size} of the buffer, and with many partitions each fills slowly.
 */
final class Batching {
  private static final long LARGEST = 256 << 10;
  private static final long SMALLEST = 4 << 10;

  /** One that is being filled, and one on its way. */
  private static final int BATCHES_PER_PARTITION = 2;

  private static final int PARTITIONS_PER_MILLISECOND = 4;
  private static final int LONGEST_LINGER_MILLIS = 100;

  private Batching() {}

  /** Adds the settings that the user has left open. */
  static void fit(Properties producer, int partitions) {
    Map<String, Object> settings = ProducerConfig.configDef().parse(producer);
    long share = number(settings, BUFFER_MEMORY_CONFIG) / BATCHES_PER_PARTITION / partitions;
    producer.putIfAbsent(
        BATCH_SIZE_CONFIG, Long.toString(Math.max(SMALLEST, Math.min(LARGEST, share))));
    // Kafka refuses a linger that leaves a request no time.
    long allowed =
        number(settings, DELIVERY_TIMEOUT_MS_CONFIG) - number(settings, REQUEST_TIMEOUT_MS_CONFIG);
    long linger =
        Math.min(partitions / PARTITIONS_PER_MILLISECOND, Math.min(LONGEST_LINGER_MILLIS, allowed));
    if (linger > number(settings, LINGER_MS_CONFIG)) {
      producer.putIfAbsent(LINGER_MS_CONFIG, Long.toString(linger));
    }
  }

  /** A topic that is missing counts as small: the broker may create it for the first record. */
  static int partitions(SinkSettings sink) {
    try (Cluster cluster = Cluster.connect(sink.client())) {
      return Math.max(1, sink.topics().partitions(cluster).size());
    } catch (UnknownTopicOrPartitionException missing) {
      return 1;
    }
  }

  private static long number(Map<String, Object> settings, String name) {
    return ((Number) Objects.requireNonNull(settings.get(name))).longValue();
  }
}
