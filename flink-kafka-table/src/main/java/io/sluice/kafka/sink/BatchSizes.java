package io.sluice.kafka.sink;

import io.sluice.kafka.client.ClientSettings;
import io.sluice.kafka.client.Cluster;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/**
 * Chooses a writer's {@code batch.size}. Large batches are quicker, but a producer takes the whole
 * of one from its buffer for each partition that it is filling.
 */
final class BatchSizes {
  private static final long LARGEST = 256 << 10;
  private static final long SMALLEST = 4 << 10;
  private static final long DEFAULT_BUFFER = 32 << 20;

  /** One that is being filled, and one on its way. */
  private static final int BATCHES_PER_PARTITION = 2;

  private BatchSizes() {}

  /**
   * @param scatters whether records go to all partitions at once, and not a batch at a time
   */
  static ClientSettings addedTo(SinkSettings sink, boolean scatters) {
    ClientSettings client = sink.client();
    if (client.get(ProducerConfig.BATCH_SIZE_CONFIG).isPresent()) {
      return client;
    }
    long buffer =
        client
            .get(ProducerConfig.BUFFER_MEMORY_CONFIG)
            .map(bytes -> Long.parseLong(bytes.strip()))
            .orElse(DEFAULT_BUFFER);
    long share = buffer / BATCHES_PER_PARTITION / (scatters ? partitions(sink) : 1);
    long size = Math.max(SMALLEST, Math.min(LARGEST, share));
    return client.with(Map.of(ProducerConfig.BATCH_SIZE_CONFIG, Long.toString(size)));
  }

  /** A topic that is missing counts as small: the broker may create it for the first record. */
  private static int partitions(SinkSettings sink) {
    try (Cluster cluster = Cluster.connect(sink.client())) {
      return Math.max(1, sink.topics().partitions(cluster).size());
    } catch (UnknownTopicOrPartitionException missing) {
      return 1;
    }
  }
}
