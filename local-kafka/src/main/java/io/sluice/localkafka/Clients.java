package io.sluice.localkafka;

import static java.util.Comparator.comparingInt;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** The Kafka clients behind {@link LocalKafka}'s conveniences. */
final class Clients {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private final Map<String, Object> common = new HashMap<>();
  private @Nullable Admin admin;

  Clients(String bootstrapServers, Map<String, String> login) {
    common.putAll(login);
    common.putAll(
        Map.of(
            "bootstrap.servers",
            bootstrapServers,
            "retry.backoff.ms",
            10,
            "retry.backoff.max.ms",
            200,
            "enable.metrics.push",
            false));
  }

  synchronized Admin admin() {
    if (admin == null) {
      admin = Admin.create(common);
    }
    return admin;
  }

  KafkaProducer<byte[], byte[]> newProducer(Map<String, ?> settings) {
    return new KafkaProducer<>(
        with(settings), new ByteArraySerializer(), new ByteArraySerializer());
  }

  void create(NewTopic topic) {
    await(admin().createTopics(List.of(topic)).all());
    try (KafkaConsumer<byte[], byte[]> consumer = newConsumer()) {
      // Only a partition's leader answers this, and the consumer retries until each has.
      consumer.endOffsets(partitions(topic.name(), topic.numPartitions()), PATIENCE);
    }
  }

  void send(Iterable<ProducerRecord<byte[], byte[]>> records) {
    AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
    try (KafkaProducer<byte[], byte[]> producer =
        newProducer(Map.of("batch.size", 256 << 10, "max.request.size", 32 << 20))) {
      for (ProducerRecord<byte[], byte[]> record : records) {
        producer.send(record, (stored, error) -> failure.compareAndSet(null, error));
      }
    }
    if (failure.get() != null) {
      throw new IllegalStateException("The broker did not store a record", failure.get());
    }
  }

  List<ConsumerRecord<byte[], byte[]>> readAll(String topic) {
    awaitCommits();
    try (KafkaConsumer<byte[], byte[]> consumer = newConsumer()) {
      List<TopicPartition> partitions = partitions(topic, consumer.partitionsFor(topic).size());
      if (partitions.isEmpty()) {
        throw new IllegalArgumentException("There is no topic " + topic);
      }
      consumer.assign(partitions);
      Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
      List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
      Instant deadline = Instant.now().plus(PATIENCE);
      while (ends.entrySet().stream().anyMatch(e -> consumer.position(e.getKey()) < e.getValue())) {
        if (Instant.now().isAfter(deadline)) {
          throw new IllegalStateException("Could not read " + topic + " up to " + ends);
        }
        consumer.poll(Duration.ofMillis(100)).forEach(records::add);
      }
      records.sort(comparingInt(ConsumerRecord::partition));
      return records;
    }
  }

  synchronized void close() {
    if (admin != null) {
      admin.close(Duration.ZERO);
    }
  }

  /** A commit returns to its producer a moment before its records can be read. */
  private void awaitCommits() {
    ListTransactionsOptions committing =
        new ListTransactionsOptions()
            .filterStates(List.of(TransactionState.PREPARE_COMMIT))
            .timeoutMs(2000);
    Instant deadline = Instant.now().plus(PATIENCE);
    boolean pending = true;
    while (pending && Instant.now().isBefore(deadline)) {
      // A broker that is down cannot say, and must not keep the others' records from being read.
      pending =
          admin()
              .listTransactions(committing)
              .all()
              .toCompletionStage()
              .handle((open, failure) -> failure == null && !open.isEmpty())
              .toCompletableFuture()
              .join();
    }
  }

  private KafkaConsumer<byte[], byte[]> newConsumer() {
    Map<String, Object> settings =
        Map.of(
            "isolation.level",
            "read_committed",
            "auto.offset.reset",
            "earliest",
            "allow.auto.create.topics",
            false,
            "fetch.max.wait.ms",
            10);
    return new KafkaConsumer<>(
        with(settings), new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }

  private Map<String, Object> with(Map<String, ?> settings) {
    Map<String, Object> all = new HashMap<>(common);
    all.putAll(settings);
    return all;
  }

  private static List<TopicPartition> partitions(String topic, int count) {
    return IntStream.range(0, count).mapToObj(i -> new TopicPartition(topic, i)).toList();
  }

  private static void await(Future<?> request) {
    try {
      request.get();
    } catch (ExecutionException e) {
      throw new IllegalStateException("The broker refused a request", e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted while waiting for the broker", e);
    }
  }
}
