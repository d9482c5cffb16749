package io.sluice.examples;

import io.sluice.bridge.Tables;
import io.sluice.kafka.KafkaTable;
import java.util.Properties;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.types.DataType;

/** Reads a topic of JSON by builder, as it is now. Arguments: brokers, topic. */
public final class KafkaJsonSource {
  private KafkaJsonSource() {}

  public static void main(String[] args) {
    StreamExecutionEnvironment streams = StreamExecutionEnvironment.getExecutionEnvironment();
    StreamTableEnvironment tableEnv =
        StreamTableEnvironment.create(streams, EnvironmentSettings.inBatchMode());

    Properties properties = new Properties();
    properties.setProperty("bootstrap.servers", args[0]);
    DataType rowType =
        DataTypes.ROW(
            DataTypes.FIELD("name", DataTypes.STRING()),
            DataTypes.FIELD("score", DataTypes.DOUBLE()));
    Tables.of(tableEnv)
        .registerTableSource("kafka-source", KafkaTable.json(args[1], properties, rowType));

    tableEnv
        .executeSql(
            "SELECT name, MAX(score) AS best FROM `kafka-source` GROUP BY name ORDER BY name")
        .print();
  }
}
