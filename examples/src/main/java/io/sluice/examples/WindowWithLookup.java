package io.sluice.examples;

import io.sluice.bridge.Tables;
import io.sluice.csv.CsvTable;
import io.sluice.kafka.KafkaTable;
import java.time.Duration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;

/**
 * Sums orders by the hour in which they were made, and looks each product up in a CSV file.
 * Arguments: brokers, topic, and the file, such as {@code examples/data/products.csv}.
 */
public final class WindowWithLookup {
  private WindowWithLookup() {}

  public static void main(String[] args) {
    StreamTableEnvironment tableEnv =
        StreamTableEnvironment.create(StreamExecutionEnvironment.getExecutionEnvironment());
    Tables tables = Tables.of(tableEnv);

    tables.registerTableSource(
        "orders",
        KafkaTable.builder()
            .bootstrapServers(args[0])
            .topic(args[1])
            .json()
            .field("product_id", DataTypes.INT())
            .field("amount", DataTypes.INT())
            .field("ordered_at", DataTypes.TIMESTAMP(3))
            .watermark("ordered_at", Duration.ofMinutes(5))
            .bounded() // Leave this out to keep running.
            .build());
    tables.registerTableSource(
        "products",
        CsvTable.builder()
            .path(args[2])
            .field("id", DataTypes.INT())
            .field("name", DataTypes.STRING())
            .build());

    tableEnv
        .executeSql(
            """
            WITH hours AS (
              SELECT window_start, product_id, SUM(amount) AS sold, PROCTIME() AS looked_up
              FROM TUMBLE(TABLE orders, DESCRIPTOR(ordered_at), INTERVAL '1' HOUR)
              GROUP BY window_start, window_end, product_id)
            SELECT window_start, name, sold
            FROM hours JOIN products FOR SYSTEM_TIME AS OF hours.looked_up ON product_id = id""")
        .print();
  }
}
