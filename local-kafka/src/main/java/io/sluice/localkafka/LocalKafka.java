package io.sluice.localkafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * A real Kafka cluster on free loopback ports. Each broker has a JVM of its own, which ends and
 * deletes its data when this JVM ends, however that happens.
 */
public final class LocalKafka implements AutoCloseable {
  private final List<Broker> brokers;
  private final Map<String, List<String>> addresses;
  private final Map<String, String> login;
  private final Clients clients;
  private final AtomicInteger topics = new AtomicInteger();

  LocalKafka(List<Broker> brokers, Map<String, List<String>> addresses, Map<String, String> login) {
    this.brokers = brokers;
    this.addresses = addresses;
    this.login = login;
    clients = new Clients(bootstrapServers(LocalKafkaBuilder.PLAINTEXT), login);
    try {
      startAll(brokers);
    } catch (RuntimeException e) {
      brokers.forEach(Broker::remove);
      throw e;
    }
  }

  public static LocalKafkaBuilder builder() {
    return new LocalKafkaBuilder();
  }

  /** Starts one broker with the default settings. */
  public static LocalKafka start() {
    return builder().start();
  }

  /** One broker for the whole JVM, started on first use. Never close or kill it. */
  public static LocalKafka shared() {
    return Shared.INSTANCE;
  }

  /** The addresses of the plain-text listener, which is always there. */
  public String bootstrapServers() {
    return bootstrapServers(LocalKafkaBuilder.PLAINTEXT);
  }

  /** The addresses of a listener added with {@link LocalKafkaBuilder#listener}. */
  public String bootstrapServers(String listener) {
    List<String> found = addresses.get(listener);
    if (found == null) {
      throw new IllegalArgumentException("No listener " + listener + " in " + addresses.keySet());
    }
    return String.join(",", found);
  }

  /** The properties that a client needs after {@link LocalKafkaBuilder#requireLogin}; else none. */
  public Map<String, String> login() {
    return login;
  }

  /** Kills every broker, as {@code kill -9} does. */
  public void kill() {
    brokers.forEach(Broker::kill);
  }

  /** Kills one broker, as {@code kill -9} does. Ids count from 1. */
  public void kill(int brokerId) {
    brokers.get(brokerId - 1).kill();
  }

  /** Starts every broker again after {@link #kill()}, on the same data and ports. */
  public void restart() {
    startAll(brokers);
  }

  /** Starts a killed broker again, on the same data and ports. */
  public void restart(int brokerId) {
    startAll(List.of(brokers.get(brokerId - 1)));
  }

  /** An admin client that belongs to this cluster: do not close it. */
  public Admin admin() {
    return clients.admin();
  }

  /** A new producer, such as one with a {@code transactional.id}, for the caller to close. */
  public KafkaProducer<byte[], byte[]> newProducer(Map<String, ?> settings) {
    return clients.newProducer(settings);
  }

  /** Creates a topic whose name is the prefix, an underscore and a number, and gives that name. */
  public String newTopic(String prefix, int partitions) {
    return newTopic(prefix, partitions, Map.of());
  }

  /** The same, with topic settings such as {@code cleanup.policy}. */
  public String newTopic(String prefix, int partitions, Map<String, String> settings) {
    String name = prefix + "_" + topics.incrementAndGet();
    createTopic(name, partitions, settings);
    return name;
  }

  /** Creates a topic of just this name, and waits until its leaders serve it. */
  public void createTopic(String name, int partitions, Map<String, String> settings) {
    short replicas = (short) Math.min(brokers.size(), 3);
    clients.create(new NewTopic(name, partitions, replicas).configs(settings));
  }

  /** Sends records, and waits until all are stored. */
  public void send(Iterable<ProducerRecord<byte[], byte[]>> records) {
    clients.send(records);
  }

  /** Sends text values without keys, in order, to partition 0. */
  public void send(String topic, String... values) {
    send(Arrays.stream(values).map(value -> record(topic, 0, null, value)).toList());
  }

  /** A record with a text key and value, for {@link #send(Iterable)}. */
  public static ProducerRecord<byte[], byte[]> record(
      String topic, int partition, @Nullable String key, @Nullable String value) {
    return new ProducerRecord<>(topic, partition, utf8(key), utf8(value));
  }

  /** The topic's committed records, by partition and offset. */
  public List<ConsumerRecord<byte[], byte[]>> records(String topic) {
    return clients.readAll(topic);
  }

  /** The values of {@link #records} as text; a tombstone is null. */
  public List<@Nullable String> values(String topic) {
    List<@Nullable String> values = new ArrayList<>();
    for (ConsumerRecord<byte[], byte[]> record : records(topic)) {
      values.add(record.value() == null ? null : new String(record.value(), UTF_8));
    }
    return values;
  }

  /** Ends the brokers and deletes their data. */
  @Override
  public void close() {
    try {
      clients.close();
    } finally {
      brokers.forEach(Broker::remove);
    }
  }

  private static void startAll(List<Broker> brokers) {
    try {
      brokers.stream().map(Broker::start).toList().forEach(CompletableFuture::join);
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  private static byte @Nullable [] utf8(@Nullable String text) {
    return text == null ? null : text.getBytes(UTF_8);
  }

  private static final class Shared {
    static final LocalKafka INSTANCE = start();
  }
}
