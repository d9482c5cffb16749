package io.sluice.cli;

import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.client.gateway.Executor;
import org.apache.flink.table.client.gateway.StatementResult;
import org.apache.flink.table.gateway.service.context.DefaultContext;

/** A session on a gateway, through the code under Flink's SQL client and JDBC driver. */
record FlinksClient(Executor executor) implements AutoCloseable {
  FlinksClient(int port, Map<String, String> properties) {
    this(
        Executor.create(
            new DefaultContext(properties, List.of()),
            new InetSocketAddress("127.0.0.1", port),
            "test"));
  }

  List<String> rows(String statement) {
    List<String> rows = new ArrayList<>();
    try (StatementResult result = executor.executeStatement(statement)) {
      result.forEachRemaining(
          row -> rows.add(List.of(result.getRowDataToStringConverter().convert(row)).toString()));
    }
    return rows;
  }

  @Override
  public void close() {
    executor.close();
  }
}
