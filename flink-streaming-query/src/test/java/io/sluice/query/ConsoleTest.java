package io.sluice.query;

import static io.sluice.query.Orders.await;
import static io.sluice.query.Orders.once;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConsoleTest {
  private static final Duration NEVER = Duration.ofHours(1);

  @TempDir Path state;
  private final List<String> tables = new CopyOnWriteArrayList<>();
  private final Orders orders = Orders.create();

  private StreamingQuery query(String sql, String... settings) {
    return orders.query(sql, settings).console(tables::add);
  }

  private List<String> lastTable() {
    return tables.isEmpty() ? List.of() : Readers.table(tables.get(tables.size() - 1));
  }

  @Test
  void aMicrobatchHoldsRowsBackUntilItsIntervalEnds() throws Exception {
    orders.send(0, "a 1");
    try (RunningQuery running =
        query("SELECT shop, at_time FROM orders").trigger(Trigger.MICROBATCH, NEVER).start()) {
      await(() -> running.progress().recordsRead() == 1);
      orders.send(0, "null 2", "\\u001b[2J 3");
      await(() -> running.progress().recordsRead() == 3);
      assertThat(tables).isEmpty();
    }
    assertThat(tables)
        .containsExactly(
            """
            +-----------+---------------------+
            | shop      | at_time             |
            +-----------+---------------------+
            | a         | 1970-01-01 00:00:01 |
            | NULL      | 1970-01-01 00:00:02 |
            | \\u001b[2J | 1970-01-01 00:00:03 |
            +-----------+---------------------+
            """);
  }

  @Test
  void continuousRowsComeWithoutACheckpoint() throws Exception {
    orders.send(0, "a 1");
    try (RunningQuery running =
        query(Orders.TOTALS)
            .outputMode(OutputMode.UPDATE)
            .trigger(Trigger.CONTINUOUS, NEVER)
            .start()) {
      await(() -> lastTable().equals(List.of("+, a, 1")));
      orders.send(0, "a 2");
      await(() -> lastTable().equals(List.of("+, a, 3")));
      assertThat(running.progress().lastCheckpoint()).isEmpty();
    }
    assertThat(tables).hasSize(2);
  }

  @Test
  void completeRedrawsInTheQuerysOrderAndReportsProgress() throws Exception {
    orders.send(0, "a 1", "b 2");
    StreamingQuery top =
        query(Orders.TOTALS + " ORDER BY total DESC LIMIT 2", "parallelism.default", "2");
    try (RunningQuery running = top.outputMode(OutputMode.COMPLETE).start()) {
      await(() -> lastTable().equals(List.of("b, 2", "a, 1")));
      orders.send(1, "c 9");
      await(() -> lastTable().equals(List.of("c, 9", "b, 2")));
      String caughtUp = "3 records read \\| \\d+/s \\| lag 0 \\| last checkpoint \\d+ s ago";
      await(() -> running.progress().describe(Instant.now()).matches(caughtUp));
    }
  }

  @Test
  void updateShowsOnlyWhatARunChanged() throws Exception {
    String small = Orders.TOTALS + " HAVING SUM(amount) < 10";
    orders.send(0, "a 1", "a 2", "b 1", "c 1", "d 1", "d 50");
    once(query(small).outputMode(OutputMode.UPDATE).checkpointLocation(state.toString()));
    assertThat(lastTable()).containsExactly("+, a, 3", "+, b, 1", "+, c, 1");
    orders.send(0, "a 1", "a 1", "b 20");
    once(query(small).outputMode(OutputMode.UPDATE).checkpointLocation(state.toString()));
    assertThat(lastTable()).containsExactly("+, a, 5", "-, b, 1");
  }

  @Test
  void completeKeepsEqualRowsAndGoesByKeyWhereValuesDoNotRepeat() throws Exception {
    orders.send(0, "a 1", "a 1", "b 2", "c 3");
    once(query("SELECT SUM(amount) FROM orders GROUP BY shop").outputMode(OutputMode.COMPLETE));
    assertThat(lastTable()).containsExactly("2", "2", "3");
    once(
        query("SELECT shop, UUID(), COUNT(*) FROM orders GROUP BY shop")
            .outputMode(OutputMode.COMPLETE));
    assertThat(lastTable()).hasSize(3);
  }
}
