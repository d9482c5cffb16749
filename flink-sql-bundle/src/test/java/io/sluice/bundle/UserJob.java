package io.sluice.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.util.ExceptionUtils;

/**
 * Runs in a child JVM: executes the statements on standard input, one a line, and prints their rows
 * or their errors.
 */
final class UserJob {
  private UserJob() {}

  public static void main(String[] args) throws IOException {
    Configuration config = new Configuration();
    config.setString("execution.runtime-mode", "batch");
    config.setString("parallelism.default", "1");
    config.setString("table.dml-sync", "true");
    config.setString("rest.bind-address", "127.0.0.1");
    config.setString("jobmanager.bind-host", "127.0.0.1");
    config.setString("taskmanager.bind-host", "127.0.0.1");
    TableEnvironment tables = TableEnvironment.create(config);
    for (String statement : new String(System.in.readAllBytes(), UTF_8).split("\n")) {
      try {
        tables.executeSql(statement).collect().forEachRemaining(System.out::println);
      } catch (RuntimeException e) {
        System.out.println("FAILED " + ExceptionUtils.stringifyException(e));
      }
    }
    System.exit(0);
  }
}
