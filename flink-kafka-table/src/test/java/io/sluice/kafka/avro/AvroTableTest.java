package io.sluice.kafka.avro;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.kafka.KafkaTable;
import io.sluice.kafka.registry.StandInRegistry;
import io.sluice.localkafka.LocalKafka;
import io.sluice.testing.Sql;
import java.util.List;
import java.util.function.Supplier;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.GenericRowData;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The formats in SQL jobs, on a real broker. */
class AvroTableTest {
  private static final LocalKafka KAFKA = LocalKafka.shared();

  @AutoClose private final StandInRegistry registry = new StandInRegistry();
  private final String topic = KAFKA.newTopic("avro", 1);

  @Test
  void anUpsertTableRegistersItsKeyAndItsValue() {
    Sql sql =
        table(
            "id INT, at_time TIMESTAMP_LTZ(6), PRIMARY KEY (id) NOT ENFORCED",
            "'key.format' = 'avro-confluent', 'key.avro-confluent.url' = '%1$s', 'value.format' = 'avro-confluent', 'value.avro-confluent.schema-registry.url' = '%1$s'");
    // Two statements, since Flink runs such rows of one VALUES as a union, in any order.
    sql.run("INSERT INTO t VALUES (1, CAST(NULL AS TIMESTAMP(6)))")
        .run("INSERT INTO t VALUES (1, TIMESTAMP '2024-03-15 10:00:00.000001')");
    assertThat(sql.lines("SELECT * FROM t")).containsExactly("1, 2024-03-15T10:00:00.000001Z");
    assertThat(registry.requests)
        .contains(
            "POST /subjects/" + topic + "-key/versions",
            "POST /subjects/" + topic + "-value/versions");
  }

  @Test
  void aFilterSparesTheLaterColumnsButNotTheCheckThatTheRecordIsWhole() {
    Sql sql = table("id INT NOT NULL, small TINYINT NOT NULL", "'format' = 'avro'");
    Codec wide = Codec.of("id INT NOT NULL, small INT NOT NULL");
    for (GenericRowData row : List.of(GenericRowData.of(1, 2), GenericRowData.of(2, 300))) {
      KAFKA.send(List.of(new ProducerRecord<>(topic, wide.write(row))));
    }
    assertThat(sql.lines("SELECT small FROM t WHERE id = 1")).containsExactly("2");
    assertThat(sql.error("SELECT small FROM t WHERE id = 2")).contains("offset 1", "'small'");
    KAFKA.send(topic, "\4\2\2");
    assertThat(sql.error("SELECT small FROM t WHERE id = 1")).contains("offset 2", "left over");
  }

  @Test
  void anUnknownIdIsSkippedButAnUnreachableRegistryFailsInEveryMode() {
    registry.add("s", "{'type':'record','name':'R','fields':[{'name':'id','type':'int'}]}");
    KAFKA.send(topic, "\0\0\0\0\7\2", "\0\0\0\0\1\4");
    Sql sql =
        table(
            "id INT",
            "'format' = 'avro-confluent', 'avro-confluent.url' = '%s', 'scan.on-error' = 'skip'");
    assertThat(sql.lines("SELECT id FROM t")).containsExactly("2");
    registry.goDown();
    assertThat(sql.error("SELECT id FROM t")).contains("is unreachable");
  }

  @Test
  void theBuilderUsesARegistryAndStartsAtEitherEnd() {
    Supplier<KafkaTable> table =
        () ->
            KafkaTable.builder()
                .bootstrapServers(KAFKA.bootstrapServers())
                .topic(topic)
                .avroWithRegistry(registry.url())
                .field("id", DataTypes.INT())
                .bounded();
    Sql sql = Sql.batch();
    // Left to itself, the first would start at the end, and the second at the beginning.
    sql.tables()
        .createTemporaryTable(
            "early",
            table.get().property("auto.offset.reset", "latest").startFromEarliest().build());
    sql.tables().createTemporaryTable("late", table.get().startFromLatest().build());

    sql.run("INSERT INTO early VALUES 7");

    assertThat(registry.requests).containsExactly("POST /subjects/" + topic + "-value/versions");
    assertThat(sql.lines("SELECT 'e', id FROM early UNION ALL SELECT 'l', id FROM late"))
        .containsExactly("e, 7");
  }

  private Sql table(String columns, String options) {
    return Sql.batch()
        .run(
            "CREATE TABLE t (%s) WITH ('connector' = 'kafka-table', 'topic' = '%s', 'properties.bootstrap.servers' = '%s', %s)",
            columns, topic, KAFKA.bootstrapServers(), options.formatted(registry.url()));
  }
}
