package io.sluice.csv;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.SharedCluster;
import io.sluice.testing.Sql;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.testutils.CommonTestUtils;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.functions.ScalarFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** CSV to CSV, with every row counted, across a failure and a savepoint. */
class RestoreTest {
  private static final int ROWS = 30_000;

  private static final AtomicBoolean SLOW = new AtomicBoolean();
  private static final AtomicBoolean FAIL_NEXT = new AtomicBoolean();

  private static final AtomicInteger OPENED = new AtomicInteger();

  @TempDir Path folder;

  /** Holds a job in the middle of its files, and fails it on demand. */
  public static final class Pace extends ScalarFunction {
    @Override
    public void open(FunctionContext context) {
      OPENED.incrementAndGet();
    }

    public Integer eval(Integer id) {
      if (FAIL_NEXT.getAndSet(false)) {
        throw new IllegalStateException("A failure for the test");
      } else if (SLOW.get()) {
        LockSupport.parkNanos(2_000_000);
      }

      return id;
    }
  }

  @Test
  void noRowIsLostOrRepeatedByAFailureOrByRescaling() throws Exception {
    Csv.save(folder.resolve("in/a.csv.gz"), rows(0, ROWS / 3));
    Csv.save(folder.resolve("in/b.csv"), rows(ROWS / 3, ROWS * 2 / 3));
    SLOW.set(true);
    JobClient first = start("2", "execution.state-recovery.ignore-unclaimed-state", "false");
    await(() -> !written().isEmpty());
    int opened = OPENED.get();
    FAIL_NEXT.set(true);
    await(() -> OPENED.get() > opened);
    int beforeRestart = written().size();
    await(() -> written().size() > beforeRestart + 200);
    String savepoint = stop(first);
    assertThat(written()).hasSizeLessThan(ROWS * 2 / 3);

    Csv.save(folder.resolve("in/c.csv"), rows(ROWS * 2 / 3, ROWS));
    SLOW.set(false);
    JobClient second = start("3", "execution.state-recovery.path", savepoint);
    await(() -> written().size() >= ROWS);
    stop(second);

    List<String> expected =
        IntStream.range(0, ROWS)
            .mapToObj(id -> id + "|" + (2 + id % (ROWS / 3) * 2))
            .sorted()
            .toList();
    assertThat(written().stream().sorted().toList()).isEqualTo(expected);
  }

  private JobClient start(String parallelism, String option, String value) {
    Sql sql =
        Sql.streaming(
            "parallelism.default",
            parallelism,
            "execution.checkpointing.interval",
            "100 ms",
            "restart-strategy.type",
            "fixed-delay",
            "restart-strategy.fixed-delay.attempts",
            "1",
            "restart-strategy.fixed-delay.delay",
            "10 ms",
            option,
            value);
    sql.tables().createTemporaryFunction("pace", Pace.class);
    sql.run(
            "CREATE TABLE source (id INT, s STRING, line BIGINT METADATA) WITH ('connector' = 'csv-table', 'path' = '%s', 'source.monitor-interval' = '50 ms', 'scan.split-size' = '40 kb')",
            folder.resolve("in"))
        .run(
            "CREATE TABLE target (id INT, line BIGINT) WITH ('connector' = 'csv-table', 'path' = '%s')",
            folder.resolve("out"));
    return sql.tables()
        .executeSql("INSERT INTO target SELECT pace(id), line FROM source")
        .getJobClient()
        .orElseThrow();
  }

  private String stop(JobClient job) throws Exception {
    CommonTestUtils.waitForAllTaskRunning(SharedCluster.get(), job.getJobID(), false);
    return job.stopWithSavepoint(
            false, folder.resolve("savepoints").toUri().toString(), SavepointFormatType.CANONICAL)
        .get();
  }

  private List<String> written() {
    Path out = folder.resolve("out");
    return Files.exists(out) ? new Csv(folder, "id INT, line BIGINT").readPath(out) : List.of();
  }

  private static String rows(int from, int to) {
    return IntStream.range(from, to)
        .mapToObj(id -> id + ",\"a\n0,b\"\n")
        .collect(Collectors.joining("", "id,s\n", ""));
  }

  private static void await(BooleanSupplier condition) throws InterruptedException {
    long deadline = System.nanoTime() + Duration.ofMinutes(3).toNanos();
    while (!condition.getAsBoolean()) {
      assertThat(System.nanoTime()).as("waiting for the job").isLessThan(deadline);
      Thread.sleep(20);
    }
  }
}
