package io.sluice.csv;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.csv.options.Compression;
import io.sluice.testing.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.table.functions.ScalarFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SinkSqlTest {
  @TempDir Path folder;

  @Test
  void inBatchACsvPathIsOneFileThatOnlyOverwriteReplaces() throws IOException {
    Path file = folder.resolve("new/report.csv");
    Sql sql = declare(Sql.batch("parallelism.default", "2"), file, "", "");
    numbers(sql, 3).run("INSERT INTO t SELECT n, 'a' FROM numbers ORDER BY n DESC");
    assertThat(file).hasContent("id,s\n3,a\n2,a\n1,a\n");

    assertThat(sql.error("INSERT INTO t VALUES (9, 'z')"))
        .contains("report.csv", "INSERT OVERWRITE");
    sql.run("INSERT OVERWRITE t SELECT id + 1, s FROM t WHERE id = 3");
    assertThat(file).hasContent("id,s\n4,a\n");
    sql.run("INSERT OVERWRITE t SELECT * FROM t WHERE id = 0");
    assertThat(file).hasContent("id,s\n");
    assertThat(file.getParent().toFile().list()).containsExactly("report.csv");
  }

  @Test
  void everyRolledPartHasAHeaderAndACsvName() throws IOException {
    Sql sql =
        declare(
            Sql.streaming("parallelism.default", "2"),
            folder,
            "",
            ", 'sink.rolling-policy.file-size' = '2 kb'");
    numbers(sql, 2000).run("INSERT INTO t SELECT n, 'text' FROM numbers");
    assertThat(files(folder))
        .hasSizeGreaterThan(6)
        .allSatisfy(
            part ->
                assertThat(part)
                    .hasExtension("csv")
                    .content()
                    .startsWith("id,s\n")
                    .hasSizeLessThan(2500));
    assertThat(sql.lines("SELECT COUNT(*), SUM(id) FROM t")).containsExactly("2000, 2001000");
  }

  @ParameterizedTest
  @ValueSource(strings = {"gzip", "bzip2", "zstd"})
  void compressedPartsReadBack(String kind) throws IOException {
    declare(Sql.batch(), folder, "", ", 'sink.compression' = '" + kind + "'")
        .run("INSERT INTO t VALUES (1, 'a')");
    assertThat(files(folder).get(0).toString())
        .endsWith(".csv" + Compression.valueOf(kind.toUpperCase(Locale.ROOT)).extension());
    assertThat(new Csv(folder, "id INT, s STRING").readPath(folder)).containsExactly("1|a");
  }

  @Test
  void anyTextIsAPartitionValueAndStaysInsideTheFolder() throws IOException {
    Path table = folder.resolve("table");
    Sql sql = declare(Sql.batch(), table, "PARTITIONED BY (s)", "");
    sql.run(
        "INSERT INTO t VALUES (1, '../up'), (2, ''), (3, CAST(NULL AS STRING)), (4, '__DEFAULT_PARTITION__'), (5, 'a=b:50%+ ')");
    assertThat(sql.lines("SELECT * FROM t"))
        .containsExactlyInAnyOrder(
            "1, ../up", "2, ", "3, null", "4, __DEFAULT_PARTITION__", "5, a=b:50%+ ");
    assertThat(files(table.resolve("s=..%2Fup")).get(0)).hasContent("id\n1\n");
    assertThat(files(folder))
        .hasSize(5)
        .allMatch(file -> file.getParent().getParent().equals(table));
  }

  @Test
  void overwriteReplacesThePartitionsThatItWritesOrNames() {
    Sql sql = declare(Sql.batch("parallelism.default", "2"), folder, "PARTITIONED BY (s)", "");
    sql.run("INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c')")
        .run("INSERT OVERWRITE t VALUES (4, 'a'), (5, 'd')")
        .run("INSERT OVERWRITE t PARTITION (s = 'b') SELECT id FROM t WHERE id < 0");
    assertThat(sql.lines("SELECT * FROM t")).containsExactlyInAnyOrder("4, a", "3, c", "5, d");
  }

  @Test
  void anInsertOfNoRowsLeavesAnEmptyTable() {
    Sql sql = declare(Sql.batch(), folder.resolve("t"), "", "");
    numbers(sql, 1).run("INSERT INTO t SELECT n, 'a' FROM numbers WHERE n > 1");
    assertThat(sql.lines("SELECT * FROM t")).isEmpty();
  }

  @Test
  void aFailedOverwriteLeavesTheOldData() {
    Sql sql = declare(Sql.batch("parallelism.default", "2"), folder.resolve("t"), "", "");
    numbers(sql, 1000).run("INSERT INTO t VALUES (1, 'old')");
    assertThat(sql.error("INSERT OVERWRITE t SELECT 1 / (n - 1000), 'new' FROM numbers"))
        .contains("by zero");
    assertThat(sql.lines("SELECT * FROM t")).containsExactly("1, old");
    sql.run("INSERT OVERWRITE t SELECT n, 'new' FROM numbers");
    assertThat(sql.lines("SELECT COUNT(*), MAX(s) FROM t")).containsExactly("1000, new");
  }

  /** Fails once on the number 1000, late enough for other writers to have finished. */
  public static final class FailsLate extends ScalarFunction {
    private static final long serialVersionUID = 1L;
    private static final AtomicBoolean ARMED = new AtomicBoolean();

    public Integer eval(Integer number) throws InterruptedException {
      if (number == 1000 && ARMED.getAndSet(false)) {
        Thread.sleep(1000);
        throw new IllegalStateException("failed late");
      }
      return number;
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"true", "false"})
  void aBatchJobAddsAllOfItsRowsOnceOrNone(String chaining) {
    Sql sql =
        declare(
            Sql.batch("parallelism.default", "2", "pipeline.operator-chaining.enabled", chaining),
            folder.resolve("t"),
            "",
            "");
    numbers(sql, 1000).tables().createTemporaryFunction("late", FailsLate.class);
    sql.run("CREATE TABLE nowhere (n INT) WITH ('connector' = 'blackhole')");
    String insert = "INSERT INTO t SELECT late(n), 'a' FROM numbers";
    String both =
        "EXECUTE STATEMENT SET BEGIN INSERT INTO t VALUES (1, 'a'); INSERT INTO nowhere SELECT late(n) FROM numbers; END";

    for (String failing : List.of(insert, both)) {
      FailsLate.ARMED.set(true);
      assertThat(sql.error(failing)).contains("failed late");
      assertThat(sql.lines("SELECT COUNT(*) FROM t")).containsExactly("0");
    }

    FailsLate.ARMED.set(true);
    sql.tables().getConfig().set("restart-strategy.type", "fixed-delay");
    sql.run(insert);
    assertThat(FailsLate.ARMED).isFalse();
    assertThat(sql.lines("SELECT COUNT(*), SUM(id) FROM t")).containsExactly("1000, 500500");
  }

  @Test
  void aWriterThatFailsLeavesNoHiddenFile() {
    Path table = folder.resolve("t");
    Sql sql =
        declare(Sql.batch(), table, "PARTITIONED BY (s)", "")
            .run(
                "CREATE TABLE bad (id INT, s STRING) WITH ('connector' = 'csv-table', 'path' = '%s')",
                Csv.save(folder.resolve("bad.csv"), "1,a\n2,b\nmany,c\n"));
    assertThat(sql.error("INSERT OVERWRITE t TABLE bad")).contains("line 3");
    assertThat(table).isEmptyDirectory();

    assertThat(sql.error("INSERT INTO t TABLE bad")).contains("line 3");
    assertThat(table.resolve("s=a")).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(strings = {"rollover-interval", "inactivity-interval"})
  void aPartEndsInTime(String option) throws Exception {
    // The job neither ends nor takes a checkpoint, so only the clock can end its first part.
    Sql sql =
        declare(
                Sql.streaming(
                    "execution.checkpointing.interval",
                    "1 d",
                    "execution.checkpointing.min-pause",
                    "1 d"),
                folder,
                "",
                ", 'sink.rolling-policy.%s' = '10 ms', 'sink.rolling-policy.check-interval' = '10 ms'"
                    .formatted(option))
            .run(
                "CREATE TABLE slow (n INT) WITH ('connector' = 'datagen', 'rows-per-second' = '2')");
    JobClient job =
        sql.tables()
            .executeSql("INSERT INTO t SELECT n, 'a' FROM slow")
            .getJobClient()
            .orElseThrow();
    while (folder.toFile().list().length < 2) {
      assertThat(job.getJobExecutionResult()).isNotDone();
      Thread.sleep(20);
    }
    job.cancel().get();

    assertThat(job.getJobExecutionResult()).failsWithin(Duration.ofMinutes(2));
    assertThat(folder).as("once the job is cancelled").isEmptyDirectory();
  }

  @Test
  void whatCannotWorkIsRefusedBeforeTheJobStarts() {
    Sql stream =
        declare(Sql.streaming(), folder, "", "")
            .run(
                "CREATE TABLE endless (id INT, s STRING) WITH ('connector' = 'csv-table', 'path' = '%s', 'source.monitor-interval' = '1 s')",
                folder);
    assertThat(stream.error("INSERT INTO t SELECT * FROM endless"))
        .contains("execution.checkpointing.interval");
    assertThat(stream.error("INSERT OVERWRITE t VALUES (1, 'a')")).contains("batch");
    assertThat(
            declare(Sql.batch(), folder.resolve("*.csv"), "", "")
                .error("INSERT INTO t VALUES (1, 'a')"))
        .contains("glob");
    assertThat(
            declare(Sql.batch(), folder.resolve("a.csv"), "", ", 'sink.compression' = 'gzip'")
                .error("INSERT INTO t VALUES (1, 'a')"))
        .contains(".csv.gz");
  }

  private static Sql declare(Sql sql, Path path, String partitions, String options) {
    return sql.run(
        "CREATE TABLE t (id INT, s STRING) %s WITH ('connector' = 'csv-table', 'path' = '%s'%s)",
        partitions, path, options);
  }

  private static Sql numbers(Sql sql, int last) {
    return sql.run(
        "CREATE TABLE numbers (n INT) WITH ('connector' = 'datagen', 'number-of-rows' = '%d', 'rows-per-second' = '1000000', 'fields.n.kind' = 'sequence', 'fields.n.start' = '1', 'fields.n.end' = '%d')",
        last, last);
  }

  private static List<Path> files(Path root) throws IOException {
    try (Stream<Path> paths = Files.walk(root)) {
      return paths.filter(Files::isRegularFile).toList();
    }
  }
}
