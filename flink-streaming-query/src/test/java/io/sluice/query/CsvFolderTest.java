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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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
