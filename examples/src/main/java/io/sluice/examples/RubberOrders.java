package io.sluice.examples;

import io.sluice.bridge.Tables;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;

/** Queries a stream of records and a stream of tuples, and takes the result back as a stream. */
public final class RubberOrders {
  public record Customer(long id, String name) {}

  public record Purchases(String name, int amount) {}

  private RubberOrders() {}

  public static void main(String[] args) throws Exception {
    StreamExecutionEnvironment streams = StreamExecutionEnvironment.getExecutionEnvironment();
    StreamTableEnvironment tableEnv =
        StreamTableEnvironment.create(streams, EnvironmentSettings.inBatchMode());
    Tables tables = Tables.of(tableEnv);

    DataStream<Customer> customers =
        streams.fromData(new Customer(1, "Bath shop"), new Customer(2, "Office shop"));
    DataStream<Tuple3<Long, String, Integer>> orders =
        streams.fromData(
            Tuple3.of(1L, "Rubber duck", 3),
            Tuple3.of(2L, "Pen", 10),
            Tuple3.of(2L, "Red Rubber band", 4),
            Tuple3.of(1L, "Rubber mat", 2));

    Table table = tables.toTable(orders, "user", "product", "amount");
    tableEnv
        .executeSql("SELECT SUM(amount) AS rubber FROM " + table + " WHERE product LIKE '%Rubber%'")
        .print();

    tables.registerDataStream("Customers", customers);
    tables.registerDataStream("Orders", orders, "user", "product", "amount");
    Table byCustomer =
        tableEnv.sqlQuery(
            """
            SELECT name, SUM(amount) AS amount
            FROM Orders JOIN Customers ON `user` = id
            WHERE product LIKE '%Rubber%'
            GROUP BY name ORDER BY name""");
    tables
        .toAppendStream(byCustomer, Purchases.class)
        .executeAndCollect(10)
        .forEach(System.out::println);
  }
}
