package io.sluice.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.localkafka.LocalKafka;
import io.sluice.query.RunningQuery;
import io.sluice.testing.SharedCluster;
import io.sluice.testing.Sql;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.flink.streaming.util.TestStreamEnvironment;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExamplesTest {
  private static final LocalKafka KAFKA = LocalKafka.shared();
  private static final String BROKERS = KAFKA.bootstrapServers();

  @TempDir Path folder;

  private interface Main {
    void run(String[] args) throws Exception;
  }

  @BeforeAll
  static void useTheSharedCluster() {
    TestStreamEnvironment.setAsContext(SharedCluster.get(), 2);
  }

  /** The lines that an example prints, with a table's cells joined by commas. */
  private static List<String> printed(Main main, String... args) throws Exception {
    PrintStream original = System.out;
    ByteArrayOutputStream captured = new ByteArrayOutputStream();
    System.setOut(new PrintStream(captured, true, UTF_8));
    try {
      main.run(args);
    } finally {
      System.setOut(original);
    }
    return captured
        .toString(UTF_8)
        .lines()
        .filter(line -> !line.startsWith("+-") && !line.endsWith(" in set"))
        .map(line -> line.replaceAll("^\\| +| +\\|$", "").replaceAll(" +\\| +", ", "))
        .toList();
  }

  /** A topic of these values, in which {@code '} stands for a double quote. */
  private static String topic(String... values) {
    String topic = KAFKA.newTopic("example", 2);
    send(topic, values);
    return topic;
  }

  private static void send(String topic, String... values) {
    KAFKA.send(
        topic, Arrays.stream(values).map(value -> value.replace('\'', '"')).toArray(String[]::new));
  }

  @Test
  void wordCount() throws Exception {
    String totals = topic();
    WordCount.submit(BROKERS, topic("cat dog", "dog  owl dog"), false, totals).await();
    assertThat(KAFKA.values(totals))
        .containsExactlyInAnyOrder(
            "{\"word\":\"cat\",\"total\":1}",
            "{\"word\":\"dog\",\"total\":3}",
            "{\"word\":\"owl\",\"total\":1}");
  }

  @Test
  void kafkaJsonSource() throws Exception {
    String scores =
        topic("{'name':'a','score':1.5}", "{'name':'b','score':2}", "{'name':'a','score':3}");
    assertThat(printed(KafkaJsonSource::main, BROKERS, scores))
        .containsExactly("name, best", "a, 3.0", "b, 2.0");
  }

  @Test
  void csvWithOwnDelimiters() throws Exception {
    assertThat(printed(CsvWithOwnDelimiters::main, "data/people.txt"))
        .containsExactly("name, id, score", "Mike, 1, 12.3", "Bob, 2, 45.6", "Sam, 3, 7.89");
  }

  @Test
  void rubberOrders() throws Exception {
    assertThat(printed(RubberOrders::main))
        .containsExactly(
            "rubber",
            "9",
            "Purchases[name=Bath shop, amount=5]",
            "Purchases[name=Office shop, amount=4]");
  }

  @Test
  void windowWithLookup() throws Exception {
    String orders =
        topic(
            "{'product_id':1,'amount':1,'ordered_at':'2024-03-15T10:05:00'}",
            "{'product_id':2,'amount':5,'ordered_at':'2024-03-15T11:01:00'}",
            "{'product_id':1,'amount':2,'ordered_at':'2024-03-15T10:59:00'}");
    assertThat(printed(WindowWithLookup::main, BROKERS, orders, "data/products.csv"))
        .containsExactlyInAnyOrder(
            "op, window_start, name, sold",
            "+I, 2024-03-15 10:00:00.000, Rubber duck, 3",
            "+I, 2024-03-15 11:00:00.000, Pen, 5");
  }

  @Test
  void exactlyOnce() throws Exception {
    String payments = topic();
    String large = topic();
    for (int id = 1; id <= 2; id++) {
      send(payments, "{'id':0,'amount':99.99}", "{'id':" + id + ",'amount':100.25}");
      try (RunningQuery query = ExactlyOnce.start(BROKERS, payments, large, folder.toString())) {
        while (KAFKA.values(large).size() < id) {
          assertThat(query.awaitTermination(Duration.ofMillis(50))).isFalse();
        }
      }
    }
    assertThat(KAFKA.values(large))
        .containsExactlyInAnyOrder("{\"id\":1,\"amount\":100.25}", "{\"id\":2,\"amount\":100.25}");
  }

  @Test
  void deduplicateByUpsert() throws Exception {
    String events =
        topic(
            "{'id':1,'status':'sent'}",
            "{'id':2,'status':'sent'}",
            "{'id':2,'status':'sent'}",
            "{'id':1,'status':'here'}");
    assertThat(printed(DeduplicateByUpsert::main, BROKERS, events, topic()))
        .containsExactly("id, status", "1, here", "2, sent");
  }

  @Test
  void dailyTotals() throws Exception {
    String orders = topic("{'shop':'a','amount':1}", "{'shop':'b','amount':2}");
    DailyTotals.main(new String[] {BROKERS, orders, folder.toString()});
    send(orders, "{'shop':'a','amount':10}");
    DailyTotals.main(new String[] {BROKERS, orders, folder.toString()});

    String totals =
        "SELECT string_agg(shop || '=' || total, ' ' ORDER BY shop) FROM '"
            + folder
            + "/totals/result.parquet'";
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        ResultSet result = duck.createStatement().executeQuery(totals)) {
      assertThat(result.next()).isTrue();
      assertThat(result.getString(1)).isEqualTo("a=11 b=2");
    }
  }

  @Test
  void consumerLag() throws Exception {
    String topic = topic("1", "2", "3");
    KAFKA
        .admin()
        .alterConsumerGroupOffsets(
            "billing", Map.of(new TopicPartition(topic, 0), new OffsetAndMetadata(1)))
        .all()
        .get();
    Sql sql =
        Sql.batch()
            .run(
                "CREATE CATALOG kafka WITH ('type' = 'kafka', 'properties.bootstrap.servers' = '%s')",
                BROKERS);
    assertThat(sql.lines(Files.readString(Path.of("sql/consumer-lag.sql"))))
        .contains("billing, " + topic + ", 2");
  }
}
