package io.sluice.benchmarks.job;

import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;

/** The least that a stock Flink program does to print a query's rows. */
public final class StockMain {
  private StockMain() {}

  /** Takes a CREATE TABLE statement and a query. */
  public static void main(String[] args) {
    TableEnvironment tables =
        TableEnvironment.create(
            EnvironmentSettings.newInstance()
                .inBatchMode()
                .withConfiguration(Configuration.fromMap(Cluster.LOOPBACK))
                .build());
    tables.executeSql(args[0]);
    tables.executeSql(args[1]).print();
  }
}
