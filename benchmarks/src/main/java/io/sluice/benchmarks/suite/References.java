package io.sluice.benchmarks.suite;

import static java.util.stream.Collectors.joining;

import io.sluice.benchmarks.data.Data;
import io.sluice.benchmarks.job.Outcome;
import io.sluice.benchmarks.job.Rows;
import io.sluice.benchmarks.job.Trial;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.time.Duration;
import org.apache.kafka.clients.consumer.KafkaConsumer;

/** Ways to read an input without Flink. */
final class References {
  private References() {}

  /** Fetches and counts the records, with Kafka's default settings. */
  static Trial bareConsumer(Data data) {
    return (lab, look) -> {
      String topic = lab.store().input(data);
      long rows = lab.store().scaled(data.rows());
      long start = System.nanoTime();
      // Closing waits out the last fetch, which is no part of reading.
      try (KafkaConsumer<byte[], byte[]> consumer = lab.store().consumer(topic)) {
        long count = 0;
        for (int polled = 1; polled > 0 && count < rows; count += polled) {
          polled = consumer.poll(Duration.ofMinutes(1)).count();
        }
        return new Outcome(System.nanoTime() - start, new Rows(count, 0), 0);
      }
    };
  }

  /** Converts these columns of a CSV file, given their types, on one thread. */
  static Trial duckDb(Data data, String columns) {
    String types =
        data.shape().type().getFields().stream()
            .map(
                field ->
                    "'%s': '%s'"
                        .formatted(
                            field.getName(), field.getType().asSummaryString().replace("(3)", "")))
            .collect(joining(", "));
    return (lab, look) -> {
      String files = lab.store().input(data).replace("'", "''") + "/*.csv";
      String query =
          "SELECT count(*), count(COLUMNS(*)) FROM (SELECT %s FROM read_csv('%s', auto_detect = false, header = false, columns = {%s}))"
              .formatted(columns, files, types);
      try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
          Statement statement = connection.createStatement()) {
        statement.execute("SET threads = 1");
        return Outcome.ofCounting(
            () -> {
              try (ResultSet result = statement.executeQuery(query)) {
                return result.next() ? result.getLong(1) : 0;
              }
            });
      }
    };
  }
}
