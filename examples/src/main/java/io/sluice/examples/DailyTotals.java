package io.sluice.examples;

import io.sluice.bridge.Tables;
import io.sluice.kafka.KafkaTable;
import io.sluice.query.OutputMode;
import io.sluice.query.StreamingQuery;
import io.sluice.query.Trigger;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;

/**
 * For cron: adds the orders that have come since the last run to running totals in {@code
 * totals/result.parquet}, and exits. Arguments: brokers, topic, folder.
 */
public final class DailyTotals {
  private DailyTotals() {}

  public static void main(String[] args) throws Exception {
    StreamTableEnvironment tableEnv =
        StreamTableEnvironment.create(StreamExecutionEnvironment.getExecutionEnvironment());
    TableDescriptor orders =
        KafkaTable.builder()
            .bootstrapServers(args[0])
            .topic(args[1])
            .json()
            .field("shop", DataTypes.STRING())
            .field("amount", DataTypes.BIGINT())
            .build();
    Tables.of(tableEnv).registerTableSource("orders", orders);

    StreamingQuery.of(
            tableEnv.sqlQuery("SELECT shop, SUM(amount) AS total FROM orders GROUP BY shop"))
        .path(args[2] + "/totals")
        .outputMode(OutputMode.COMPLETE)
        .trigger(Trigger.ONCE)
        .checkpointLocation(args[2] + "/state")
        .start()
        .awaitTermination();
  }
}
