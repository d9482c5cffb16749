package io.sluice.query;

import static io.sluice.query.Orders.await;
import static io.sluice.query.Orders.once;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FileSinksTest {
  @TempDir Path folder;

  private StreamingQuery toFiles(StreamingQuery query, String name) {
    return query
        .path(folder.resolve(name).toString())
        .checkpointLocation(folder.resolve(name + "-state").toString());
  }

  @ParameterizedTest
  @EnumSource(names = {"PARQUET", "ORC", "TEXT", "JSON", "CSV"})
  void eachFormatAppendsAndReplaces(SinkType sink) throws Exception {
    Orders orders = Orders.create().send(0, "Åre 1", "b 2").send(1, "Åre 4");
    String columns = sink == SinkType.TEXT ? "shop || ', ' || CAST(%s AS STRING)" : "shop, %s";
    String rows = "SELECT " + columns.formatted("amount") + " FROM orders";
    String totals = "SELECT " + columns.formatted("SUM(amount)") + " FROM orders GROUP BY shop";

    once(toFiles(orders.query(rows), "rows").sink(sink));
    once(toFiles(orders.query(totals), "totals").sink(sink).outputMode(OutputMode.COMPLETE));

    assertThat(Readers.read(sink, folder.resolve("rows")))
        .containsExactlyInAnyOrder("Åre, 1", "b, 2", "Åre, 4");
    assertThat(Readers.read(sink, folder.resolve("totals"))).containsExactly("b, 2", "Åre, 5");
  }

  @Test
  void aQueryThatResumesWithAnotherPathWritesThere() throws Exception {
    Orders orders = Orders.create();
    for (String path : List.of("old", "new", "old")) {
      orders.send(0, path + " 1");
      once(
          toFiles(orders.query("SELECT shop FROM orders"), "any")
              .sink(SinkType.TEXT)
              .path(folder.resolve(path).toString()));
    }
    assertThat(Readers.read(SinkType.TEXT, folder.resolve("old"))).containsExactly("old", "old");
    assertThat(Readers.read(SinkType.TEXT, folder.resolve("new"))).containsExactly("new");
  }

  @Test
  void parquetIsTheDefaultAndKeepsTypes() throws Exception {
    Orders orders = Orders.create().send(0, "null 61");
    String sql =
        "SELECT shop, at_time, at_time AS again, 1.50 AS price, ARRAY[amount, 2] AS list FROM orders";
    once(toFiles(orders.query(sql), "parquet"));
    once(toFiles(orders.query(sql), "orc").sink(SinkType.ORC));

    assertThat(
            Readers.duckDb(
                "SELECT shop, at_time::TEXT, price, list::TEXT FROM '"
                    + folder
                    + "/parquet/*.parquet'"))
        .containsExactly("null, 1970-01-01 00:01:01, 1.50, [61, 2]");
    assertThat(Readers.read(SinkType.ORC, folder.resolve("orc")))
        .containsExactly("null, 1970-01-01T00:01:01, 1970-01-01T00:01:01, 1.5, [61, 2]");
  }

  @Test
  void aReaderOfACompleteResultNeverSeesPartOfOne() throws Exception {
    int shops = 2000;
    Orders orders = Orders.create();
    Path result = folder.resolve("out/result.json");
    orders.send(0, IntStream.range(0, shops).mapToObj(shop -> shop + " 1").toArray(String[]::new));
    StreamingQuery query =
        toFiles(orders.query(Orders.TOTALS), "out")
            .sink(SinkType.JSON)
            .outputMode(OutputMode.COMPLETE);
    try (RunningQuery running = query.trigger(Trigger.MICROBATCH, Duration.ofMillis(20)).start()) {
      await(() -> Files.exists(result) && Files.readAllLines(result).size() == shops);
      for (int total = 2; total < 12; total++) {
        orders.send(0, "0 1");
        List<String> lines;
        do {
          lines = Files.readAllLines(result);
          assertThat(lines).hasSize(shops);
        } while (!lines.get(0).endsWith(":" + total + "}")
            && !running.awaitTermination(Duration.ZERO));
      }
    }
    assertThat(result).content().startsWith("{\"shop\":\"0\",\"total\":11}\n");
  }
}
