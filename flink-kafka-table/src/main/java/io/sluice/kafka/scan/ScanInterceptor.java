package io.sluice.kafka.scan;

import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** A step that each poll goes through on the fetcher's thread, behind the user's interceptors. */
interface ScanInterceptor extends ConsumerInterceptor<byte[], byte[]> {
  static void append(Properties consumer, Class<? extends ScanInterceptor> interceptor) {
    consumer.merge(
        ConsumerConfig.INTERCEPTOR_CLASSES_CONFIG,
        interceptor.getName(),
        (earlier, ours) -> earlier.toString().isBlank() ? ours : earlier + "," + ours);
  }

  @Override
  default void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

  @Override
  default void configure(Map<String, ?> settings) {}

  @Override
  default void close() {}
}
