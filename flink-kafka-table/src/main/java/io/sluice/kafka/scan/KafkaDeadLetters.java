package io.sluice.kafka.scan;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.core.scan.DeadLetters;
import io.sluice.kafka.client.ClientSettings;
import io.sluice.kafka.client.Cluster;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** Sends bad records, byte for byte, to a topic of the cluster that they came from. */
final class KafkaDeadLetters implements DeadLetters<ConsumerRecord<byte[], byte[]>> {
  /** Far above Kafka's default, since a letter is its record and some more headers. */
  private static final String MAX_BYTES = Integer.toString(32 << 20);

  private final ClientSettings client;
  private final String topic;
  private @Nullable Producer<byte[], byte[]> producer;
  private @Nullable ConsumerRecord<byte[], byte[]> last;
  private volatile @Nullable Exception failure;

  KafkaDeadLetters(ClientSettings client, String topic) {
    this.client = client;
    this.topic = topic;
  }

  static void createTopic(Cluster cluster, String topic) {
    cluster.createIfMissing(topic, Map.of(TopicConfig.MAX_MESSAGE_BYTES_CONFIG, MAX_BYTES));
  }

  @Override
  public void write(ConsumerRecord<byte[], byte[]> record, String reason) {
    // A record of several rows is sent once, however many of them are bad.
    if (record == last) {
      return;
    }
    last = record;
    ProducerRecord<byte[], byte[]> letter =
        new ProducerRecord<>(
            topic, null, record.key(), record.value(), List.of(record.headers().toArray()));
    addHeader(letter, "topic", record.topic());
    addHeader(letter, "partition", record.partition());
    addHeader(letter, "offset", record.offset());
    addHeader(letter, "timestamp", record.timestamp());
    addHeader(letter, "reason", reason);
    producer().send(letter, this::noteFailure);
    checkFailure();
  }

  @Override
  public void flush() {
    producer().flush();
    checkFailure();
  }

  @Override
  public void close() {
    if (producer != null) {
      producer.close(Duration.ZERO);
    }
  }

  private Producer<byte[], byte[]> producer() {
    if (producer == null) {
      Properties properties =
          client
              .withDefaults(
                  Map.of(
                      ProducerConfig.MAX_REQUEST_SIZE_CONFIG,
                      MAX_BYTES,
                      ProducerConfig.BATCH_SIZE_CONFIG,
                      Integer.toString(128 << 10)))
              // The topic may be new: a later batch must not overtake one that it refused.
              .with(
                  Map.of(
                      ProducerConfig.ACKS_CONFIG, "all",
                      ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION, "1"))
              .toProperties();
      // These belong to the table's consumer or sink.
      properties.remove(ProducerConfig.TRANSACTIONAL_ID_CONFIG);
      properties.remove(ProducerConfig.INTERCEPTOR_CLASSES_CONFIG);
      producer =
          new KafkaProducer<>(properties, new ByteArraySerializer(), new ByteArraySerializer());
    }
    return producer;
  }

  private void noteFailure(Object sent, @Nullable Exception problem) {
    if (problem != null) {
      failure = problem;
    }
  }

  private void checkFailure() {
    if (failure != null) {
      throw new KafkaException("Could not write a dead letter to topic " + topic, failure);
    }
  }

  private static void addHeader(ProducerRecord<byte[], byte[]> letter, String name, Object value) {
    letter.headers().add("sluice." + name, value.toString().getBytes(UTF_8));
  }
}
