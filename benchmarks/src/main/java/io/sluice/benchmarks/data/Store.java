package io.sluice.benchmarks.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.localkafka.LocalKafka;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.zip.GZIPOutputStream;
import org.apache.flink.util.FileUtils;
import org.apache.flink.util.IOUtils;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/** The broker and the folder of a run. Each input is made when it is first needed. */
public final class Store implements AutoCloseable {
  private static final long FEWEST_ROWS = 200;
  private static final int FEWEST_ROWS_IN_A_PART = 10;

  private final double scale;
  private final long seed;
  private final Supplier<LocalKafka> broker;
  private final Path folder = Files.createTempDirectory("sluice-benchmark-");
  private final Map<Data, String> inputs = new HashMap<>();
  private @Nullable LocalKafka kafka;
  private @Nullable Registry registry;

  public Store(double scale, long seed, Supplier<LocalKafka> broker) throws IOException {
    this.scale = scale;
    this.seed = seed;
    this.broker = broker;
  }

  public long seed() {
    return seed;
  }

  public long scaled(long rows) {
    return Math.max(FEWEST_ROWS, Math.round(rows * scale));
  }

  public synchronized LocalKafka kafka() {
    if (kafka == null) {
      kafka = broker.get();
    }
    return kafka;
  }

  public synchronized String registryUrl() throws IOException {
    if (registry == null) {
      registry = new Registry();
    }
    return registry.url();
  }

  public Path newFolder() throws IOException {
    return Files.createTempDirectory(folder, "t");
  }

  /** The topic or folder that holds this data. */
  public String input(Data data) throws Exception {
    String place = inputs.get(data);
    if (place == null) {
      place = empty(data);
      long rows = scaled(data.rows());
      List<byte[]> records = data.encoding().encode(data.shape(), seed, rows);
      if (data.encoding().inFiles()) {
        fillFolder(Path.of(place), data, records, rows);
      } else {
        fillTopic(place, data, records, rows);
      }
      inputs.put(data, place);
    }
    return place;
  }

  /** A new topic or folder for such data. */
  public String empty(Data data) throws IOException {
    return data.encoding().inFiles()
        ? newFolder().toString()
        : kafka().newTopic("rows", parts(data));
  }

  public void delete(Data data, String place) throws Exception {
    if (data.encoding().inFiles()) {
      FileUtils.deleteDirectory(Path.of(place).toFile());
    } else {
      kafka().admin().deleteTopics(List.of(place)).all().get();
    }
  }

  /** A consumer with Kafka's default settings, at the start of all the topic's partitions. */
  public KafkaConsumer<byte[], byte[]> consumer(String topic) {
    KafkaConsumer<byte[], byte[]> consumer =
        new KafkaConsumer<>(
            Map.of(
                "bootstrap.servers", kafka().bootstrapServers(), "auto.offset.reset", "earliest"),
            new ByteArrayDeserializer(),
            new ByteArrayDeserializer());
    consumer.assign(
        consumer.partitionsFor(topic).stream()
            .map(each -> new TopicPartition(topic, each.partition()))
            .toList());
    return consumer;
  }

  @Override
  public synchronized void close() {
    IOUtils.closeAllQuietly(registry, kafka);
    FileUtils.deleteDirectoryQuietly(folder.toFile());
  }

  private int parts(Data data) {
    return (int) Math.min(data.parts(), scaled(data.rows()) / FEWEST_ROWS_IN_A_PART);
  }

  private void fillTopic(String topic, Data data, List<byte[]> records, long rows) {
    Map<String, ?> settings =
        Map.of(
            "batch.size",
            128 << 10,
            "linger.ms",
            50,
            "compression.type",
            data.is(Data.Trait.COMPRESSED) ? "zstd" : "none");
    AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
    long keys = rows / 4 + 1;
    int partitions = parts(data);
    try (KafkaProducer<byte[], byte[]> producer = kafka().newProducer(settings)) {
      for (long i = 0; i < rows; i++) {
        byte[] key =
            data.is(Data.Trait.KEYED) ? ("{\"k\":" + i % keys + "}").getBytes(UTF_8) : null;
        byte[] value = records.get((int) (i % records.size()));
        producer.send(
            new ProducerRecord<>(
                topic, (int) (i % keys % partitions), Data.FIRST_MILLIS + i, key, value),
            (stored, error) -> failure.compareAndSet(null, error));
      }
    }
    if (failure.get() != null) {
      throw new IllegalStateException("The broker did not store a record", failure.get());
    }
  }

  private void fillFolder(Path folder, Data data, List<byte[]> records, long rows)
      throws IOException {
    long files = parts(data);
    boolean gzip = data.is(Data.Trait.COMPRESSED);
    for (long file = 0; file < files; file++) {
      OutputStream plain =
          Files.newOutputStream(folder.resolve("part" + file + (gzip ? ".csv.gz" : ".csv")));
      try (OutputStream out =
          new BufferedOutputStream(gzip ? new GZIPOutputStream(plain, 1 << 16) : plain, 1 << 16)) {
        if (data.is(Data.Trait.HEADER)) {
          out.write((String.join(",", data.shape().type().getFieldNames()) + "\n").getBytes(UTF_8));
        }
        for (long i = file; i < rows; i += files) {
          out.write(records.get((int) (i % records.size())));
        }
      }
    }
  }
}
