package io.sluice.csv.scan;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.csv.Csv;
import io.sluice.testing.SharedCluster;
import io.sluice.testing.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.testutils.CommonTestUtils;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Watermarks follow every row here, so one that is too early always loses rows. */
class EventTimeTest {
  private static final String WINDOWS =
      "SELECT MIN(n), COUNT(*) FROM t GROUP BY TUMBLE(ts, INTERVAL '100' SECOND(3))";
  private static final String WATCHED = ", 'source.monitor-interval' = '20 ms'";

  /** Counts the rows before a savepoint, and null after it. */
  private static volatile CountDownLatch paced;

  @TempDir Path folder;

  /** Holds a job in the middle of its files. */
  public static final class Pace extends ScalarFunction {
    public Boolean eval(Integer n) {
      CountDownLatch rows = paced;
      if (rows != null) {
        rows.countDown();
        LockSupport.parkNanos(2_000_000);
      }
      return true;
    }
  }

  private Sql declare(String options, String... settings) {
    return Sql.streaming(settings).run(ddl("t", "in", options));
  }

  private String ddl(String table, String path, String options) {
    return """
        CREATE TABLE %s (n INT, ts AS TO_TIMESTAMP_LTZ(n * 1000, 3), WATERMARK FOR ts AS ts)
        WITH ('connector' = 'csv-table', 'path' = '%s', 'scan.watermark.emit.strategy' = 'on-event'%s)"""
        .formatted(table, folder.resolve(path), options);
  }

  /** A file with a row for each second. */
  private Path save(String name, int from, int until) throws IOException {
    String rows =
        IntStream.range(from, until).mapToObj(n -> n + "\n").collect(Collectors.joining());
    return Files.setLastModifiedTime(
        Csv.save(folder.resolve(name), "n\n" + rows), FileTime.fromMillis(0));
  }

  private void saveShops(String path, int shops, int from, int until) throws IOException {
    for (int shop = 0; shop < shops; shop++) {
      save(path + "/shop-" + shop + ".csv", from, until);
    }
  }

  @ParameterizedTest
  @CsvSource({"1, 5, 1 mb", "3, 5, 500 b", "2, 150, 1 mb"})
  void filesThatOverlapLoseNoRows(String parallelism, int shops, String splitSize)
      throws IOException {
    saveShops("in", shops, 0, 300);
    Sql sql =
        declare(", 'scan.split-size' = '" + splitSize + "'", "parallelism.default", parallelism);
    int rows = shops * 100;
    assertThat(sql.lines(WINDOWS))
        .containsExactlyInAnyOrder("0, " + rows, "100, " + rows, "200, " + rows);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void aWatchedFolderClosesItsWindowsAfterEachListing(int readers) throws Exception {
    saveShops("in/first", 5, 0, 250);
    saveShops("second", 2, 250, 350);
    Sql sql = declare(WATCHED + ", 'scan.parallelism' = '" + readers + "'");
    try (CloseableIterator<Row> windows = sql.tables().executeSql(WINDOWS).collect()) {
      assertThat(List.of(windows.next(), windows.next()))
          .containsExactly(Row.of(0, 500L), Row.of(100, 500L));
      Files.move(folder.resolve("second"), folder.resolve("in/second"));
      assertThat(windows.next()).isEqualTo(Row.of(200, 350L));
    }
  }

  @Test
  void aFileThatWaitsToSettleIsNotLateForThoseListedWithIt() throws Exception {
    save("in/old.csv", 0, 150);
    Files.setLastModifiedTime(
        save("in/recent.csv", 0, 150), FileTime.from(Instant.now().plusSeconds(86_400)));
    assertThat(declare(", 'source.monitor-interval' = '1 s'").firstLines(WINDOWS, 1))
        .containsExactly("0, 200");
  }

  @Test
  void timeMovesWithinAListingAsFarAsTheFilesThatAreLeftAllow() throws IOException {
    save("in/a.csv", 0, 4);
    save("in/b.csv", 2, 6);
    save("in/c.csv", 0, 0);
    String query =
        "SELECT n, EXTRACT(SECOND FROM CAST(CURRENT_WATERMARK(ts) AS TIMESTAMP(3))) FROM t";
    assertThat(declare("").lines(query))
        .containsExactlyInAnyOrder(
            "0, null", "1, 0", "2, 1", "3, 2", "2, 2", "3, 2", "4, 3", "5, 4");
  }

  @Test
  void aWatchedFolderWithoutFilesGoesIdleAfterItsTimeout() throws IOException {
    save("in/a.csv", 0, 150);
    Files.createDirectory(folder.resolve("empty"));
    Sql sql =
        declare(WATCHED)
            .run(ddl("quiet", "empty", WATCHED + ", 'scan.watermark.idle-timeout' = '10 ms'"));
    String both = "FROM (SELECT * FROM t UNION ALL SELECT * FROM quiet)";
    assertThat(sql.firstLines(WINDOWS.replace("FROM t", both), 1)).containsExactly("0, 100");
  }

  @Test
  void aRestoreAtAnotherParallelismLosesNoRows() throws Exception {
    saveShops("in", 6, 0, 1000);
    paced = new CountDownLatch(1200);
    JobClient first = insertWindows("parallelism.default", "2");
    paced.await();
    CommonTestUtils.waitForAllTaskRunning(SharedCluster.get(), first.getJobID(), false);
    String savepoint =
        first
            .stopWithSavepoint(
                false, folder.resolve("saved").toUri().toString(), SavepointFormatType.CANONICAL)
            .get();
    paced = null;
    insertWindows("parallelism.default", "3", "execution.state-recovery.path", savepoint)
        .getJobExecutionResult()
        .get();

    assertThat(new Csv(folder, "n INT, c BIGINT").readPath(folder.resolve("out")))
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(0, 10).mapToObj(window -> window * 100 + "|600").toList());
  }

  private JobClient insertWindows(String... settings) {
    Sql sql = declare("", settings);
    sql.tables().getConfig().set("execution.checkpointing.interval", "1 h");
    sql.tables().createTemporaryFunction("pace", Pace.class);
    sql.run(
        "CREATE TABLE windows (n INT, c BIGINT) WITH ('connector' = 'csv-table', 'path' = '%s')",
        folder.resolve("out"));
    return sql.tables()
        .executeSql("INSERT INTO windows " + WINDOWS.replace("FROM t", "FROM t WHERE pace(n)"))
        .getJobClient()
        .orElseThrow();
  }
}
