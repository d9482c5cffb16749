package io.sluice.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.query.StreamingQuery;
import io.sluice.query.Trigger;
import io.sluice.testing.Sql;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OldestBrokerTest {
  private static final OldestBroker BROKER = new OldestBroker();

  @TempDir private static Path folder;

  @BeforeAll
  static void start() throws Exception {
    BROKER.start(folder);
  }

  @AfterAll
  static void stop() throws Exception {
    BROKER.close();
  }

  @Test
  void theCatalogReadsAndWritesAndFindsTimes() throws Exception {
    send("orders", 1, 2, 3);
    Sql sql =
        Sql.batch()
            .run(
                "CREATE CATALOG c WITH ('type' = 'kafka', 'properties.bootstrap.servers' = '%s')",
                BROKER.address)
            .run("USE CATALOG c");
    String query = "SELECT id FROM typed.orders WHERE _timestamp %s TO_TIMESTAMP_LTZ(%d, 3)";

    assertThat(sql.lines(query.formatted(">=", 2000))).containsExactly("2", "3");
    assertThat(sql.sourceCounter("numRecordsIn")).isEqualTo(2);
    assertThat(sql.lines(query.formatted("<", 2000))).containsExactly("1");
    assertThat(sql.lines(query.formatted(">", 9000))).isEmpty();

    sql.run("INSERT INTO typed.orders VALUES (4)");
    assertThat(read("orders", 4)).endsWith("{\"id\":4}");
    assertThat(sql.lines("SELECT end_offset FROM `cluster`.`partitions` WHERE topic = 'orders'"))
        .containsExactly("4");
  }

  @Test
  void aQueryIntoATopicResumes() throws Exception {
    for (int run = 1; run <= 3; run++) {
      send("source", run);
      Sql sql =
          Sql.streaming()
              .run(
                  """
                  CREATE TABLE t (id INT) WITH ('connector' = 'kafka-table', 'topic' = 'source',
                    'format' = 'json', 'properties.bootstrap.servers' = '%s')""",
                  BROKER.address);
      StreamingQuery.of(sql.tables().from("t"))
          .topic("copy")
          .brokers(BROKER.address)
          .trigger(Trigger.ONCE)
          .checkpointLocation(folder + "/state")
          .start()
          .awaitTermination();
    }
    assertThat(read("copy", 3)).containsExactly("{\"id\":1}", "{\"id\":2}", "{\"id\":3}");
  }

  /** Each id is also the second of its record's time. */
  private static void send(String topic, int... ids) throws Exception {
    Map<String, Object> settings = Map.of("bootstrap.servers", BROKER.address);
    try (var producer =
        new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
      for (int id : ids) {
        producer
            .send(new ProducerRecord<>(topic, 0, id * 1000L, null, "{\"id\":" + id + "}"))
            .get();
      }
    }
  }

  private static List<String> read(String topic, int atLeast) {
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            BROKER.address,
            "isolation.level",
            "read_committed",
            "auto.offset.reset",
            "earliest",
            "fetch.max.wait.ms",
            10);
    List<String> values = new ArrayList<>();
    try (var consumer =
        new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
      consumer.assign(List.of(new TopicPartition(topic, 0)));
      while (values.size() < atLeast) {
        consumer.poll(Duration.ofMillis(100)).forEach(record -> values.add(record.value()));
      }
    }
    return values;
  }
}
