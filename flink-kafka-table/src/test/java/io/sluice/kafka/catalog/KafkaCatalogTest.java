package io.sluice.kafka.catalog;

import static io.sluice.kafka.catalog.Catalogs.columns;
import static io.sluice.kafka.catalog.Catalogs.create;
import static io.sluice.kafka.catalog.Catalogs.ddl;
import static io.sluice.kafka.catalog.Catalogs.topic;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.localkafka.LocalKafka;
import io.sluice.testing.Sql;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KafkaCatalogTest {
  private static final LocalKafka KAFKA = LocalKafka.shared();

  @Test
  void aTopicIsARawSnapshotInEitherMode() throws Exception {
    String topic = KAFKA.newTopic("with.dots-and-dashes", 2);
    KAFKA.send(
        List.of(
            new ProducerRecord<>(topic, 0, 1000L, new byte[] {1}, new byte[] {2}),
            new ProducerRecord<>(topic, 1, 2000L, null, new byte[] {3}),
            new ProducerRecord<byte[], byte[]>(topic, 1, 3000L, new byte[] {4}, null)));
    for (Sql sql : List.of(Sql.batch(), Sql.streaming())) {
      create(sql, "properties.group.id", topic).run("USE CATALOG k");
      assertThat(sql.lines("SELECT * FROM `" + topic + "`"))
          .containsExactlyInAnyOrder(
              "[1], [2], " + topic + ", 0, 0, 1970-01-01T00:00:01Z, 0",
              "null, [3], " + topic + ", 1, 0, 1970-01-01T00:00:02Z, 0",
              "[4], null, " + topic + ", 1, 1, 1970-01-01T00:00:03Z, 0");
      assertThat(columns(sql, "`" + topic + "`"))
          .containsExactly(
              "key BYTES",
              "value BYTES",
              "topic STRING",
              "partition INT",
              "offset BIGINT",
              "timestamp TIMESTAMP_LTZ(3)",
              "timestampType INT");
    }
    assertThat(KAFKA.admin().listConsumerGroupOffsets(topic).partitionsToOffsetAndMetadata().get())
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true  | /* no hint */
          false | /*+ OPTIONS('stream' = 'true') */
          false | /*+ OPTIONS('scan.bounded.mode' = 'unbounded') */
          """)
  void anOptionOrAHintMakesAStream(String stream, String hint) throws Exception {
    String topic = topic("{'n':1}");
    Sql sql = create(Sql.streaming(), "stream", stream);
    try (CloseableIterator<Row> rows =
        sql.tables().executeSql("SELECT n FROM k.typed." + topic + " " + hint).collect()) {
      assertThat(rows.next()).isEqualTo(Row.of(1L));
      KAFKA.send(topic, "{\"n\":2}");
      assertThat(rows.next()).isEqualTo(Row.of(2L));
    }
  }

  @Test
  void inBatchModeTheHintIsRefusedRatherThanIgnored() {
    String query = "SELECT * FROM k.kafka." + topic("{}") + " /*+ OPTIONS('stream' = 'true') */";
    assertThat(create(Sql.batch()).error(query)).contains("Querying an unbounded table");
  }

  @Test
  void theWatermarkServesWindowsAndAHintEndsAStream() {
    String topic = topic("{'n':1}", "{'n':2}");
    Sql sql = create(Sql.streaming(), "stream", "true", "watermark", "1500 ms");
    assertThat(ddl(sql, "k.kafka." + topic))
        .contains("WATERMARK FOR `timestamp` AS `timestamp` - INTERVAL '1.5' SECOND");
    sql.run(
        "CREATE TEMPORARY VIEW v AS SELECT * FROM k.typed.%s /*+ OPTIONS('stream' = 'false') */",
        topic);
    assertThat(
            sql.lines(
                "SELECT SUM(n) FROM (SELECT SUM(n) AS n FROM TUMBLE(TABLE v, DESCRIPTOR(_timestamp), INTERVAL '1' HOUR) GROUP BY window_start, window_end)"))
        .containsExactly("3");
    assertThat(
            create(Sql.streaming(), "watermark", "200 d").explain("SELECT * FROM k.kafka." + topic))
        .contains("17280000000");
  }

  @Test
  void listsTheTopicsThatPassTheFilterWhateverIsInThem() {
    List<String> names = List.of("shown.a", "shown.b", "shown-c", "shown.secret", "__shown.d");
    names.forEach(name -> KAFKA.createTopic(name, 1, Map.of()));
    Sql sql =
        create(
            Sql.batch(), "topics.include", "*shown.?, shown.secret", "topics.exclude", ".*secret");
    assertThat(sql.lines("SHOW DATABASES IN k"))
        .containsExactlyInAnyOrder("kafka", "typed", "cluster");
    assertThat(sql.lines("SHOW TABLES IN k.kafka")).containsExactly("shown.a", "shown.b");
    assertThat(sql.lines("SHOW TABLES IN k.typed")).containsExactly("shown.a", "shown.b");
    assertThat(sql.lines("SELECT topic FROM k.`cluster`.`partitions`"))
        .containsExactly("shown.a", "shown.b");
    assertThat(sql.error("SELECT * FROM k.kafka.`shown.secret`")).contains("not found");
    assertThat(sql.error("SELECT * FROM k.kafka.`shown.z`")).contains("not found");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''            | orders a.b a-b a11
          a.b           | a.b
          ord*;a?b      | orders a.b a-b
          a.*           | a.b a-b a11
          a\\d{1,2},a-b | a-b a11
          """)
  void aFilterTakesNamesGlobsAndExpressions(String include, String shown) {
    TopicFilter filter = TopicFilter.of(Configuration.fromMap(Map.of("topics.include", include)));
    assertThat(
            Stream.of("orders", "a.b", "a-b", "a11", "_schemas", "__consumer_offsets", "a b")
                .filter(filter))
        .containsExactly(shown.split(" "));
  }

  @Test
  void takesInsertsButNoChangeToItself() {
    String topic = topic();
    String table = "k.kafka." + topic;
    Sql sql = create(Sql.batch());
    sql.run("INSERT INTO %s (`value`) VALUES (ENCODE('hello', 'UTF-8'))", table);
    assertThat(sql.error("DROP TABLE " + table)).contains("read-only", "Kafka's own tools");
    assertThat(sql.error("ALTER TABLE " + table + " SET ('a' = 'b')"))
        .contains("read-only", "LIKE");
    assertThat(sql.error("ALTER TABLE " + table + " RENAME TO other")).contains("read-only");
    assertThat(sql.error("CREATE TABLE k.kafka.fresh (a INT)")).contains("CREATE TEMPORARY TABLE");
    assertThat(sql.error("DROP DATABASE k.typed CASCADE")).contains("read-only");
    assertThat(sql.error("TRUNCATE TABLE " + table)).contains("SupportsTruncate");
    assertThat(sql.error("INSERT INTO k.`cluster`.consumer_groups (topic) VALUES ('t')"))
        .contains("can be written to");
    assertThat(KAFKA.values(topic)).containsExactly("hello");
  }

  @Test
  void aTableCanBeCopiedAndExtended() {
    String topic = topic();
    KAFKA.send(
        List.of(
            LocalKafka.record(topic, 0, "1", "{\"id\":\"1\",\"n\":5}"),
            LocalKafka.record(topic, 0, "1", "{\"id\":\"1\",\"n\":6}")));
    Sql sql = create(Sql.batch()).run("USE CATALOG k");

    sql.run(ddl(sql, "typed." + topic).replace("`n` BIGINT", "`n` DECIMAL(3, 1)"));
    assertThat(sql.lines("SELECT n FROM copied")).containsExactly("5.0", "6.0");
    sql.run(
        "CREATE TEMPORARY TABLE latest (k STRING, _timestamp TIMESTAMP_LTZ(3) METADATA FROM 'timestamp' VIRTUAL, PRIMARY KEY (k) NOT ENFORCED, WATERMARK FOR _timestamp AS _timestamp) WITH ('key.format' = 'raw', 'value.fields-include' = 'EXCEPT_KEY') LIKE typed.%s (OVERWRITING METADATA)",
        topic);
    assertThat(sql.lines("SELECT k, n FROM latest")).containsExactly("1, 6");
  }

  @Test
  void theClusterTablesAreReadWhenTheQueryRuns() throws Exception {
    String topic = KAFKA.newTopic("watched", 2);
    Sql sql = create(Sql.streaming("parallelism.default", "2"), "topics.include", topic);
    assertThat(sql.lines("SELECT * FROM k.`cluster`.consumer_groups")).isEmpty();
    KAFKA.send(topic, "a", "b", "c");
    KAFKA
        .admin()
        .alterConsumerGroupOffsets(
            "watcher", Map.of(new TopicPartition(topic, 0), new OffsetAndMetadata(1)))
        .all()
        .get();
    assertThat(sql.lines("SELECT * FROM k.`cluster`.`partitions`"))
        .containsExactlyInAnyOrder(
            topic + ", 0, 1, [1], [1], 0, 3", topic + ", 1, 1, [1], [1], 0, 0");
    sql.run(ddl(sql, "k.`cluster`.consumer_groups"));
    assertThat(sql.lines("SELECT * FROM copied"))
        .containsExactly("watcher, " + topic + ", 0, 1, 3, 2");
  }

  @Test
  void aBrokerThatIsDownIsNotAMissingTable() throws Exception {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String address = "127.0.0.1:" + silent.getLocalPort();
      Sql sql =
          create(
              Sql.batch(),
              "properties.bootstrap.servers",
              address,
              "properties.default.api.timeout.ms",
              "300");
      for (String statement :
          List.of(
              "SHOW TABLES IN k.kafka",
              "SELECT * FROM k.typed.t",
              "DESCRIBE k.kafka.t",
              "SELECT * FROM k.`cluster`.`partitions`")) {
        assertThat(sql.error(statement))
            .contains(address + " did not answer")
            .doesNotContain("not found");
      }
    }
  }

  @Test
  void aStoredCatalogReopens(@TempDir Path store) {
    String topic = topic();
    Configuration config =
        Configuration.fromMap(
            Map.of(
                "table.catalog-store.kind",
                "file",
                "table.catalog-store.file.path",
                store.toUri().toString()));
    EnvironmentSettings settings =
        EnvironmentSettings.newInstance().withConfiguration(config).build();
    TableEnvironment.create(settings)
        .executeSql(
            "CREATE CATALOG k WITH ('type' = 'kafka', 'stream' = 'true', 'topics.include' = '*%s', 'properties.retries' = '7', 'properties.bootstrap.servers' = '%s')"
                .formatted(topic, KAFKA.bootstrapServers()));
    assertThat(TableEnvironment.create(settings).getCatalog("k").orElseThrow())
        .satisfies(catalog -> assertThat(catalog.listTables("kafka")).containsExactly(topic));
  }

  @Test
  void aWrongOptionIsRefusedByName() {
    assertThatThrownBy(() -> create(Sql.batch(), "schema-registry.uri", "x"))
        .hasStackTraceContaining("Unsupported options")
        .hasStackTraceContaining("schema-registry.uri");
    assertThatThrownBy(() -> create(Sql.batch(), "topics.exclude", "("))
        .hasStackTraceContaining("'topics.exclude' has '('");
    assertThatThrownBy(() -> create(Sql.batch(), "user", "u"))
        .hasStackTraceContaining("'user' and 'password' together");
  }
}
