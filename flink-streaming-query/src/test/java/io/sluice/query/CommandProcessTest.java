package io.sluice.query;

import static io.sluice.query.Orders.KAFKA;
import static io.sluice.query.Orders.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.query.command.QueryCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command in a process of its own, to be killed. */
class CommandProcessTest {
  @TempDir Path folder;
  private final Orders orders = Orders.create();
  private final List<Process> processes = new ArrayList<>();

  @AfterEach
  void endProcesses() {
    processes.forEach(Process::destroyForcibly);
  }

  private Process start(String query, String... flags) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Djava.io.tmpdir=" + folder,
                "-cp",
                System.getProperty("java.class.path"),
                QueryCommand.class.getName(),
                "-e",
                orders.ddl() + ";" + query,
                "--checkpoint-location",
                "state"));
    command.addAll(List.of(flags));
    Process process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("log").toFile())
            .start();
    processes.add(process);
    return process;
  }

  private void assertSucceeds(Process process) throws Exception {
    int status = process.waitFor();
    assertThat(status).as(Files.readString(folder.resolve("log"))).isZero();
  }

  private void send(int first, int last) {
    KAFKA.send(
        IntStream.rangeClosed(first, last)
            .mapToObj(n -> orders.record(n % 3, n % 2 + " " + n))
            .toList());
  }

  @Test
  void threeOnceRunsWithAKillBetweenGiveExactTotals() throws Exception {
    String sql =
        "SELECT shop, COUNT(*) AS n, SUM(CAST(amount AS BIGINT)) AS total FROM orders GROUP BY shop";
    Supplier<StreamingQuery> inProcess =
        () ->
            orders
                .query(sql)
                .path(folder + "/out")
                .outputMode(OutputMode.COMPLETE)
                .checkpointLocation(folder + "/state");
    send(1, 1000);
    Orders.once(inProcess.get());

    send(1001, 100_000);
    Process killed = start(sql, "--path", "out", "--output-mode", "complete", "--trigger", "once");
    // Its checkpoint folder appears when its job starts.
    await(
        () -> Readers.visibleFiles(folder.resolve("state/state")).size() > 1 || !killed.isAlive());
    killed.destroyForcibly().waitFor();

    Orders.once(inProcess.get());
    assertThat(Readers.read(SinkType.PARQUET, folder.resolve("out")))
        .containsExactly("0, 50000, 2500050000", "1, 50000, 2500000000");

    send(100_001, 100_001);
    Orders.once(inProcess.get());
    assertThat(Readers.read(SinkType.PARQUET, folder.resolve("out")))
        .containsExactly("0, 50000, 2500050000", "1, 50001, 2500100001");
  }

  @Test
  void aSignalDuringTheStartIsACleanStopToo() throws Exception {
    Process process = start("SELECT amount FROM orders");
    // The location is locked before the query is planned.
    await(() -> Files.exists(folder.resolve("state/lock")) || !process.isAlive());
    process.destroy();

    assertSucceeds(process);
    assertThat(folder.resolve("state/state")).isDirectoryContaining("glob:**/savepoint-*");
  }

  @Test
  void noRowIsLostOrRepeatedInKafkaAfterAKillAndAStop() throws Exception {
    String out = KAFKA.newTopic("out", 2);
    String sql = "SELECT amount FROM orders";
    Supplier<StreamingQuery> inProcess =
        () ->
            orders
                .query(sql)
                .topic(out)
                .brokers(KAFKA.bootstrapServers())
                .checkpointLocation(folder + "/state");
    int sent = 0;
    for (boolean kill : List.of(true, false)) {
      Process process =
          start(sql, "--topic", out, "--brokers", KAFKA.bootstrapServers(), "--duration", "100ms");
      int sentBefore = sent;
      while (process.isAlive() && KAFKA.values(out).size() <= sentBefore) {
        send(sent + 1, sent += 10);
        process.waitFor(50, TimeUnit.MILLISECONDS);
      }
      send(sent + 1, sent += 1000);
      if (kill) {
        assertThatThrownBy(inProcess.get()::start).hasMessageContaining("Another run is using");
        process.destroyForcibly().waitFor();
      } else {
        process.destroy();
        assertSucceeds(process);
        assertThat(folder.resolve("log")).content().contains("Stopping.", "Read ");
      }
    }
    Orders.once(inProcess.get());
    assertThat(KAFKA.values(out).stream().sorted())
        .isEqualTo(
            IntStream.rangeClosed(1, sent)
                .mapToObj(n -> "{\"amount\":" + n + "}")
                .sorted()
                .toList());
  }
}
