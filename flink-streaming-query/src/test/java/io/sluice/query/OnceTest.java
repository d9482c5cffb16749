package io.sluice.query;

import static io.sluice.query.Orders.KAFKA;
import static io.sluice.query.Orders.await;
import static io.sluice.query.Orders.once;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.testing.Sql;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.flink.table.api.Table;
import org.apache.flink.types.Row;
import org.apache.kafka.clients.admin.NewPartitions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

public class OnceTest {
  private static final String WINDOWS =
      """
      SELECT CAST(SECOND(window_start) AS INT) AS start_second, COUNT(*) AS orders
      FROM TUMBLE(TABLE orders, DESCRIPTOR(at_time), INTERVAL '10' SECOND) GROUP BY window_start, window_end""";

  @TempDir Path folder;
  private final Orders orders = Orders.create();

  private StreamingQuery toJson(StreamingQuery query) {
    return query.sink(SinkType.JSON).path(folder + "/out").checkpointLocation(folder + "/state");
  }

  private List<String> output() throws Exception {
    return Readers.read(SinkType.JSON, folder.resolve("out"));
  }

  @Test
  void totalsCarryOverToNewPartitionsAndAnotherParallelism() throws Exception {
    orders.send(0, "a 1").send(1, "b 2");
    assertThat(
            once(toJson(orders.query(Orders.TOTALS)).outputMode(OutputMode.COMPLETE)).recordsRead())
        .isEqualTo(2);

    KAFKA.admin().createPartitions(Map.of(orders.topic(), NewPartitions.increaseTo(4))).all().get();
    try (var producer = KAFKA.newProducer(Map.of("transactional.id", orders.topic()))) {
      producer.initTransactions();
      producer.beginTransaction();
      producer.send(orders.record(2, "a 10"));
      producer.send(orders.record(3, "c 3"));
      producer.commitTransaction();
      await(() -> KAFKA.records(orders.topic()).size() == 4);
      producer.beginTransaction();
      producer.send(orders.record(2, "b 100")).get();

      once(
          toJson(orders.query(Orders.TOTALS, "parallelism.default", "3"))
              .outputMode(OutputMode.COMPLETE));
      assertThat(output()).containsExactly("a, 11", "b, 2", "c, 3");
      producer.commitTransaction();
    }
    await(() -> KAFKA.records(orders.topic()).size() == 5);

    assertThat(
            once(toJson(orders.query(Orders.TOTALS)).outputMode(OutputMode.COMPLETE)).recordsRead())
        .isEqualTo(1);
    assertThat(output()).containsExactly("a, 11", "b, 102", "c, 3");
  }

  @Test
  void recordsThatArriveDuringARunAreLeftToTheNext() throws Exception {
    orders.send(0, "a 1");
    RunningQuery first =
        toJson(orders.query("SELECT amount FROM orders")).trigger(Trigger.ONCE).start();
    orders.send(0, "a 2").send(1, "a 3");
    first.awaitTermination();
    assertThat(output()).containsExactly("1");
    once(toJson(orders.query("SELECT amount FROM orders")));
    assertThat(output()).containsExactlyInAnyOrder("1", "2", "3");
  }

  @Test
  void aRunClosesTheWindowsThatItsRecordsHavePassedAndNoOthers() throws Exception {
    orders.send(0, "a 1", "a 12").send(1, "a 2", "a 11");
    once(toJson(orders.query(WINDOWS)));
    assertThat(output()).containsExactly("0, 2");
    orders.send(1, "a 15", "a 21");
    once(toJson(orders.query(WINDOWS, "parallelism.default", "4")));
    assertThat(output()).containsExactlyInAnyOrder("0, 2", "10, 3");
  }

  @ParameterizedTest
  @CsvSource({"1, on-periodic", "1, on-event", "3, on-event"})
  void aPartitionThatIsBehindHoldsTheWatermark(String parallelism, String emits) throws Exception {
    String sql =
        WINDOWS.replace(
            "TABLE orders",
            "(SELECT * FROM orders /*+ OPTIONS('scan.watermark.emit.strategy' = '%s', 'properties.max.poll.records' = '5') */)"
                .formatted(emits));
    orders.send(0, seconds(0, 13)).send(1, seconds(0, 45));
    once(toJson(orders.query(sql, "parallelism.default", parallelism)));
    assertThat(output()).containsExactly("0, 20");

    orders.send(0, seconds(13, 52)).send(1, seconds(45, 59));
    once(toJson(orders.query(sql, "parallelism.default", parallelism)));
    assertThat(output()).containsExactlyInAnyOrder("0, 20", "10, 20", "20, 20", "30, 20", "40, 20");
  }

  @Test
  void soDoesATableThatIsBehindWhateverItsIdleTimeout() throws Exception {
    Orders others = Orders.create();
    Sql sql =
        Sql.streaming(
                "table.exec.source.idle-timeout",
                "1 ms",
                "pipeline.auto-watermark-interval",
                "5 ms")
            .run(orders.ddl())
            .run(others.ddl().replace("TABLE orders", "TABLE others"))
            .run("CREATE VIEW all_orders AS SELECT * FROM orders UNION ALL SELECT * FROM others");
    Table windows = sql.tables().sqlQuery(WINDOWS.replace("TABLE orders", "TABLE all_orders"));
    orders.send(0, seconds(0, 35));
    others.send(0, seconds(0, 13));
    once(toJson(StreamingQuery.of(windows)));
    assertThat(output()).containsExactly("0, 20");

    orders.send(0, "a 35");
    others.send(0, seconds(13, 35));
    once(toJson(StreamingQuery.of(windows)));
    assertThat(output()).containsExactlyInAnyOrder("0, 20", "10, 20", "20, 20");
  }

  private static String[] seconds(int from, int until) {
    return IntStream.range(from, until).mapToObj(second -> "a " + second).toArray(String[]::new);
  }

  @Test
  void boundedInputEndsAnyTriggerAndIsReadOnlyOnce() throws Exception {
    orders.send(0, "a 1", "a 12");
    for (int run = 0; run < 2; run++) {
      Sql sql =
          Sql.streaming()
              .run(
                  orders
                      .ddl()
                      .replace("'format'", "'scan.bounded.mode' = 'latest-offset', 'format'"));
      toJson(StreamingQuery.of(sql.tables().sqlQuery(WINDOWS))).start().awaitTermination();
      assertThat(output()).containsExactlyInAnyOrder("0, 1", "10, 1");
    }
  }

  @Test
  void aDataStreamIsJoinedAndTheEnvironmentIsLeftAsItWas() throws Exception {
    orders.send(0, "a 1");
    Sql sql = Sql.streaming().run(orders.ddl());
    sql.tables().createTemporaryView("towns", sql.streams().fromData(Row.of("a", "Oslo")));
    Table joined = sql.tables().sqlQuery("SELECT f1, amount FROM orders JOIN towns ON shop = f0");
    Map<String, String> before = sql.streams().getConfiguration().toMap();
    once(toJson(StreamingQuery.of(joined)));
    orders.send(0, "a 2");
    once(toJson(StreamingQuery.of(joined)));
    assertThat(output()).containsExactlyInAnyOrder("Oslo, 1", "Oslo, 2");
    assertThat(sql.streams().getConfiguration().toMap()).isEqualTo(before);
  }

  @Test
  void aJobThatEndsByItselfIsNotRunAgain() throws Exception {
    Table values = Sql.streaming().tables().sqlQuery("VALUES (1), (2)");
    once(toJson(StreamingQuery.of(values)));
    assertThatThrownBy(() -> once(toJson(StreamingQuery.of(values))))
        .hasMessageContaining("has read all its input");
    assertThat(output()).containsExactlyInAnyOrder("1", "2");
  }

  @Test
  void norIsOneThatMayHaveEndedBeforeAKill() throws Exception {
    Table values = Sql.streaming().tables().sqlQuery("VALUES (1)");
    // The client cannot write its mark, which leaves what a kill just before it would.
    Files.createDirectories(folder.resolve("state/.finished/in the way"));
    assertThatThrownBy(() -> once(toJson(StreamingQuery.of(values))))
        .hasMessageContaining(".finished");

    assertThatThrownBy(() -> once(toJson(StreamingQuery.of(values))))
        .hasMessageContaining("was killed");
    assertThat(output()).containsExactly("1");
  }

  @Test
  void butOneThatFailedIs() throws Exception {
    Table failing = Sql.streaming().tables().sqlQuery("SELECT CAST(UUID() AS INT)");
    for (int run = 0; run < 2; run++) {
      assertThatThrownBy(() -> once(toJson(StreamingQuery.of(failing))))
          .hasRootCauseInstanceOf(NumberFormatException.class);
    }
  }
}
