package io.sluice.query;

import static io.sluice.query.Orders.await;
import static io.sluice.query.Orders.once;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.testing.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvFolderTest {
  @TempDir Path folder;

  private StreamingQuery totals(String moreOptions) {
    Sql sql =
        Sql.streaming()
            .run(
                "CREATE TABLE orders (shop STRING, amount INT) WITH ('connector' = 'csv-table', 'path' = '%s'%s)",
                folder.resolve("in"), moreOptions);
    return StreamingQuery.of(sql.tables().sqlQuery(Orders.TOTALS))
        .outputMode(OutputMode.COMPLETE)
        .sink(SinkType.CSV)
        .sinkOption("csv.field-delimiter", ";")
        .path(folder + "/out")
        .checkpointLocation(folder + "/state");
  }

  private void arrive(String name, String rows) throws IOException {
    Path whole = Files.writeString(folder.resolve(name), "shop,amount\n" + rows);
    // Long at rest, so that no run waits to see whether it still grows.
    Files.move(
        Files.setLastModifiedTime(whole, FileTime.fromMillis(0)),
        folder.resolve("in").resolve(name));
  }

  private List<String> result() throws IOException {
    return Files.readAllLines(folder.resolve("out/result.csv"));
  }

  /** Runs once, and gives all windows so far as their first second and their count of rows. */
  private List<String> windows(String parallelism) throws Exception {
    Sql sql =
        Sql.streaming("parallelism.default", parallelism)
            .run(
                """
                CREATE TABLE orders (shop STRING, amount INT, at_time AS TO_TIMESTAMP_LTZ(amount * 1000, 3), WATERMARK FOR at_time AS at_time)
                WITH ('connector' = 'csv-table', 'path' = '%s', 'scan.watermark.emit.strategy' = 'on-event', 'scan.split-size' = '60 b')""",
                folder.resolve("in"));
    String query =
        "SELECT MIN(amount) AS first_second, COUNT(*) AS n FROM orders GROUP BY TUMBLE(at_time, INTERVAL '10' SECOND)";
    once(
        StreamingQuery.of(sql.tables().sqlQuery(query))
            .sink(SinkType.JSON)
            .path(folder + "/out")
            .checkpointLocation(folder + "/state"));
    return Readers.read(SinkType.JSON, folder.resolve("out"));
  }

  private static String seconds(int from, int until) {
    return IntStream.range(from, until)
        .mapToObj(second -> "a," + second + "\n")
        .collect(Collectors.joining());
  }

  @ParameterizedTest
  @ValueSource(strings = {"1", "3"})
  void aFileThatIsBehindHoldsTheWatermarkButOneThatAnotherFollowsDoesNot(String parallelism)
      throws Exception {
    Files.createDirectory(folder.resolve("in"));
    arrive("leeds-1.csv", seconds(0, 35));
    arrive("york-1.csv", seconds(0, 13));
    assertThat(windows(parallelism)).containsExactly("0, 20");

    arrive("leeds-2.csv", seconds(35, 40));
    arrive("york-2.csv", seconds(13, 40));
    arrive("both-3.csv", seconds(40, 65));
    assertThat(windows(parallelism))
        .containsExactlyInAnyOrder("0, 20", "10, 20", "20, 20", "30, 20", "40, 10", "50, 10");
  }

  @Test
  void eachRunReadsTheFilesThatAreNewWhateverItsTrigger() throws Exception {
    Files.createDirectory(folder.resolve("in"));
    once(totals(""));
    assertThat(result()).containsExactly("shop;total");

    arrive("monday.csv", "a,1\nb,2\n");
    once(totals(""));
    assertThat(result()).containsExactly("shop;total", "a;1", "b;2");

    try (RunningQuery watching = totals(", 'source.monitor-interval' = '50 ms'").start()) {
      arrive("tuesday.csv", "a,10\n");
      await(() -> result().contains("a;11") || watching.awaitTermination(Duration.ZERO));
    }

    arrive("wednesday.csv", "b,100\n");
    assertThat(once(totals("")).recordsRead()).isEqualTo(1);
    assertThat(result()).containsExactly("shop;total", "a;11", "b;102");

    Files.writeString(folder.resolve("in/monday.csv"), "a,1000\n", StandardOpenOption.APPEND);
    assertThatThrownBy(() -> once(totals("")))
        .rootCause()
        .hasMessageContainingAll("FILE_CHANGED", "monday.csv");
  }
}
