package io.sluice.examples;

import io.sluice.bridge.Tables;
import io.sluice.kafka.KafkaTable;
import io.sluice.query.RunningQuery;
import io.sluice.query.StreamingQuery;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;

/**
 * Copies the large payments of one topic to another, each exactly once, whatever fails. It runs
 * until it is stopped. Arguments: brokers, topic, output topic, checkpoint location.
 */
public final class ExactlyOnce {
  private ExactlyOnce() {}

  public static void main(String[] args) throws Exception {
    start(args[0], args[1], args[2], args[3]).awaitTermination();
  }

  static RunningQuery start(String brokers, String topic, String outputTopic, String location)
      throws Exception {
    StreamTableEnvironment tableEnv =
        StreamTableEnvironment.create(StreamExecutionEnvironment.getExecutionEnvironment());
    TableDescriptor payments =
        KafkaTable.builder()
            .bootstrapServers(brokers)
            .topic(topic)
            .json()
            .field("id", DataTypes.BIGINT())
            .field("amount", DataTypes.DECIMAL(10, 2))
            .build();
    Tables.of(tableEnv).registerTableSource("payments", payments);

    return StreamingQuery.of(tableEnv.sqlQuery("SELECT * FROM payments WHERE amount >= 100"))
        .topic(outputTopic)
        .brokers(brokers)
        .checkpointLocation(location)
        .start();
  }
}
