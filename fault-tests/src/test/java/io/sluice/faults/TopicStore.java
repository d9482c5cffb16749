package io.sluice.faults;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.sluice.localkafka.LocalKafka;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** A topic of JSON records or, given a registry, of Avro ones. */
final class TopicStore implements Store {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int RECORDS_PER_SCHEMA = 1000;

  private final LocalKafka kafka;
  private final String name;
  private final @Nullable Registry registry;
  private final Map<String, String> more = new HashMap<>();
  private volatile int partitions;

  TopicStore(LocalKafka kafka, String name, int partitions, @Nullable Registry registry) {
    this.kafka = kafka;
    this.name = name;
    this.partitions = partitions;
    this.registry = registry;
  }

  static TopicStore json(LocalKafka kafka) {
    return avro(kafka, null);
  }

  static TopicStore avro(LocalKafka kafka, @Nullable Registry registry) {
    return new TopicStore(kafka, kafka.newTopic("records", 3), 3, registry);
  }

  /** Adds an option to the tables that are declared from now on. */
  void set(String option, String value) {
    more.put(option, value);
  }

  String name() {
    return name;
  }

  /** Under {@code skip}, a fault that was mistaken for a bad record would show as a loss. */
  @Override
  public String options() {
    return """
        'connector' = 'kafka-table', 'topic' = '%s', 'properties.bootstrap.servers' = '%s',
        'sink.delivery-guarantee' = 'exactly-once', 'sink.transactional-id-prefix' = '%1$s',
        'scan.on-error' = 'skip', %s"""
            .formatted(
                name,
                kafka.bootstrapServers(),
                registry == null ? "'format' = 'json'" : registry.options())
        + more.entrySet().stream()
            .map(option -> ", '%s' = '%s'".formatted(option.getKey(), option.getValue()))
            .collect(Collectors.joining());
  }

  @Override
  public String endless() {
    return ", 'scan.topic-partition-discovery.interval' = '1 s', 'properties.group.id' = '"
        + name
        + "'";
  }

  @Override
  public String bounded() {
    return ", 'scan.bounded.mode' = 'latest-offset'";
  }

  @Override
  public void append(long from, long to) throws Exception {
    Map<String, ?> patient =
        Map.of("max.block.ms", Integer.MAX_VALUE, "delivery.timeout.ms", Integer.MAX_VALUE);
    try (KafkaProducer<byte[], byte[]> producer = kafka.newProducer(patient)) {
      List<Future<?>> sent = new ArrayList<>();
      for (long id = from; id < to; id++) {
        sent.add(producer.send(record(id)));
      }
      for (Future<?> stored : sent) {
        stored.get();
      }
    }
  }

  ProducerRecord<byte[], byte[]> record(long id) throws IOException {
    ByteArrayOutputStream value = new ByteArrayOutputStream();
    if (registry == null) {
      JSON.writeValue(value, Map.of("id", id, "text", Store.text(id)));
    } else {
      // Ever new ids, so that a reader goes on needing the registry.
      value.write(ByteBuffer.allocate(5).putInt(1, 1 + (int) id / RECORDS_PER_SCHEMA).array());
      Encoder avro = EncoderFactory.get().directBinaryEncoder(value, null);
      avro.writeLong(id);
      avro.writeString(Store.text(id));
    }
    return new ProducerRecord<>(name, (int) (id % partitions), null, value.toByteArray());
  }

  @Override
  public List<Long> ids() throws IOException {
    List<Long> ids = new ArrayList<>();
    for (ConsumerRecord<byte[], byte[]> record : kafka.records(name)) {
      byte[] value = record.value();
      if (registry == null) {
        JsonNode json = JSON.readTree(value);
        ids.add(Store.checked(json.get("id").longValue(), json.get("text").textValue()));
      } else {
        Decoder avro = DecoderFactory.get().binaryDecoder(value, 5, value.length - 5, null);
        ids.add(Store.checked(avro.readLong(), avro.readString()));
      }
    }
    return ids;
  }

  @Override
  public void addPartition() throws Exception {
    kafka
        .admin()
        .createPartitions(Map.of(name, NewPartitions.increaseTo(partitions + 1)))
        .all()
        .get();
    // A producer's first batch may be refused while the leader is still taking the partition on.
    ends(partitions + 1);
    partitions++;
  }

  /** The offset after the last record of each partition, committed or not. */
  Map<TopicPartition, Long> ends() throws Exception {
    return ends(partitions);
  }

  private Map<TopicPartition, Long> ends(int count) throws Exception {
    Map<TopicPartition, OffsetSpec> latest = new HashMap<>();
    IntStream.range(0, count)
        .forEach(partition -> latest.put(new TopicPartition(name, partition), OffsetSpec.latest()));
    return kafka.admin().listOffsets(latest).all().get().entrySet().stream()
        .collect(Collectors.toMap(Map.Entry::getKey, end -> end.getValue().offset()));
  }

  /** Does what retention does in the end. */
  void deleteAll() throws Exception {
    Map<TopicPartition, RecordsToDelete> all = new HashMap<>();
    ends().forEach((partition, end) -> all.put(partition, RecordsToDelete.beforeOffset(end)));
    kafka.admin().deleteRecords(all).all().get();
  }

  @Override
  public String toString() {
    return "topic " + name;
  }
}
