package io.sluice.examples;

import io.sluice.bridge.Tables;
import io.sluice.kafka.KafkaTable;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;

/**
 * Writes a topic of events, some of them repeated, to a topic keyed by their id, and reads that as
 * a table with one row for each id: its latest. Arguments: brokers, topic, keyed topic.
 */
public final class DeduplicateByUpsert {
  private DeduplicateByUpsert() {}

  public static void main(String[] args) throws Exception {
    StreamExecutionEnvironment streams = StreamExecutionEnvironment.getExecutionEnvironment();
    StreamTableEnvironment tableEnv =
        StreamTableEnvironment.create(streams, EnvironmentSettings.inBatchMode());
    Tables tables = Tables.of(tableEnv);
    tables.registerTableSource("events", parcels(args[0], args[1]).build());
    tables.registerTableSink("parcels", parcels(args[0], args[2]).primaryKey("json", "id").build());

    tableEnv.executeSql("INSERT INTO parcels SELECT * FROM events").await();
    tableEnv.executeSql("SELECT * FROM parcels ORDER BY id").print();
  }

  private static KafkaTable parcels(String brokers, String topic) {
    return KafkaTable.builder()
        .bootstrapServers(brokers)
        .topic(topic)
        .json()
        .field("id", DataTypes.INT().notNull())
        .field("status", DataTypes.STRING());
  }
}
