package io.sluice.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.localkafka.LocalKafka;
import io.sluice.testing.Sql;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.producer.ProducerRecord;

/** A fresh topic on the shared broker, with the DDL that reads it. */
record TestTopic(String name) {
  static final LocalKafka KAFKA = LocalKafka.shared();

  static TestTopic create(int partitions) {
    return create(partitions, Map.of());
  }

  static TestTopic create(int partitions, Map<String, String> settings) {
    return new TestTopic(KAFKA.newTopic("t", partitions, settings));
  }

  /**
   * A topic of one partition with these values, in which a single quote stands for a double one.
   */
  static TestTopic of(String... values) {
    TestTopic topic = create(1);
    Arrays.stream(values).forEach(value -> topic.send(0, null, value));
    return topic;
  }

  TestTopic send(int partition, String key, String value) {
    KAFKA.send(List.of(record(partition, null, key, value)));
    return this;
  }

  ProducerRecord<byte[], byte[]> record(int partition, Long time, String key, String value) {
    return new ProducerRecord<>(name, partition, time, bytes(key), bytes(value));
  }

  /** Declares table {@code t} on this topic; options are key, value, key, value. */
  Sql declare(Sql sql, String columns, String... options) {
    return declareAs("t", sql, columns, options);
  }

  Sql declareAs(String table, Sql sql, String columns, String... options) {
    Map<String, String> all = new LinkedHashMap<>();
    all.put("connector", "kafka-table");
    all.put("topic", name);
    all.put("properties.bootstrap.servers", KAFKA.bootstrapServers());
    all.put("format", "json");
    for (int i = 0; i < options.length; i += 2) {
      all.put(options[i], options[i + 1]);
    }
    String with =
        all.entrySet().stream()
            .filter(option -> option.getValue() != null)
            .map(option -> "'%s' = '%s'".formatted(option.getKey(), option.getValue()))
            .collect(Collectors.joining(", "));
    return sql.run("CREATE TABLE %s (%s) WITH (%s)", table, columns, with);
  }

  /** The committed records, as {@code partition key value} with single quotes. */
  List<String> contents() {
    return KAFKA.records(name).stream()
        .map(record -> record.partition() + " " + text(record.key()) + " " + text(record.value()))
        .toList();
  }

  static String text(byte[] bytes) {
    return bytes == null ? null : new String(bytes, UTF_8).replace('"', '\'');
  }

  private static byte[] bytes(String text) {
    return text == null ? null : text.replace('\'', '"').getBytes(UTF_8);
  }
}
