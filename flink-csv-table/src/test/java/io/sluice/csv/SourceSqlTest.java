package io.sluice.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.testing.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.ExplainDetail;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The source, through the planner and real jobs. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SourceSqlTest {
  @TempDir Path folder;

  @Test
  void pushesColumnsNestedFieldsFiltersAndLimitsDownWithoutChangingAnswers() {
    Csv.save(folder.resolve("a.csv"), "id,r,bad,s\n1,x;a,?,pen\n2,x;b,?,ink\n3,x;c,?,\n");
    for (Sql sql : List.of(Sql.batch(), Sql.streaming())) {
      declare(sql, "id INT, r ROW<n INT, s STRING>, bad INT, s STRING", "");
      String query = "SELECT id FROM t WHERE s = 'ink' OR s IS NULL";
      assertThat(sql.explain(query)).contains("project=[id, s]", "filter=[");
      assertThat(sql.lines(query)).containsExactly("2", "3");
      assertThat(sql.explain("SELECT r.s FROM t")).contains("project=[r_s]");
      assertThat(sql.lines("SELECT r.s FROM t")).containsExactly("a", "b", "c");
      assertThat(sql.lines("SELECT COUNT(*) FROM t /*+ OPTIONS('scan.on-error' = 'null') */"))
          .containsExactly("3");
    }
  }

  @Test
  void aLimitStopsReadingAndASelectiveFilterGetsThroughManyBlocks() {
    Csv.save(folder.resolve("a.csv"), "1,a\n".repeat(500_000) + "2,b\nbroken\n");
    Sql sql = declare(Sql.batch(), "id INT, s STRING", "");
    assertThat(sql.lines("SELECT s FROM t LIMIT 2")).containsExactly("a", "a");
    assertThat(sql.lines("SELECT s FROM t /*+ OPTIONS('scan.on-error' = 'null') */ WHERE id = 2"))
        .containsExactly("b");
    assertThat(sql.error("SELECT s FROM t WHERE id = 2")).contains("a.csv, line 500002");
  }

  @Test
  void filtersOnPartitionsAndFileNamesLeaveFilesUnopened() throws IOException {
    Path file = Csv.save(folder.resolve("day=2024-03-15/a.csv"), "n\n\n1\n");
    Files.setLastModifiedTime(file, FileTime.fromMillis(86_400_000));
    Csv.save(folder.resolve("day=2024-03-16/b.csv"), "n\n\"never closed\n");
    Sql sql =
        Sql.batch()
            .run(
                """
                CREATE TABLE t (n INT, `day` DATE, name STRING METADATA FROM 'file.name', path STRING METADATA FROM 'file.path',
                  size BIGINT METADATA FROM 'file.size', saved TIMESTAMP_LTZ(3) METADATA FROM 'file.modification-time', line BIGINT METADATA)
                PARTITIONED BY (`day`) WITH ('connector' = 'csv-table', 'path' = '%s')""",
                folder);
    assertThat(sql.lines("SELECT * FROM t WHERE `day` < DATE '2024-03-16' AND n > 0"))
        .containsExactly("1, 2024-03-15, a.csv, " + file + ", 5, 1970-01-02T00:00:00Z, 3");
    assertThat(sql.lines("SELECT line FROM t WHERE name = 'a.csv'")).containsExactly("2", "3");
    assertThat(sql.error("SELECT n FROM t")).contains("b.csv, line 2");
  }

  @Test
  void manyFilesAndSplitsAreReadInParallelOnce() {
    for (int file = 0; file < 150; file++) {
      Csv.save(
          folder.resolve(file + ".csv"),
          "id,s\n" + (file + ",\"a\nb\"\n").repeat(file == 0 ? 20_000 : 1));
    }
    for (Sql sql :
        List.of(Sql.batch("parallelism.default", "3"), Sql.streaming("parallelism.default", "3"))) {
      declare(sql, "id INT, s STRING, line BIGINT METADATA", ", 'scan.split-size' = '10 kb'");
      assertThat(sql.lines("SELECT COUNT(*), SUM(id), SUM(line) FROM t"))
          .containsExactly("20149, 11175, " + (20_000L * 20_001 + 2 * 149));
    }
  }

  @Test
  void estimatesTheCountOfRows() {
    Csv.save(folder.resolve("a.csv"), "1,a\n".repeat(200_000));
    Sql sql = declare(Sql.batch(), "id INT, s STRING", "");
    assertThat(sql.tables().explainSql("SELECT * FROM t", ExplainDetail.ESTIMATED_COST))
        .contains("rowcount = 200000.0");
  }

  @Test
  void takesTheFilesystemConnectorsDdlAndRefusesAMisspeltOption() {
    Csv.save(folder.resolve("a.csv"), "1\n");
    assertThat(declare(Sql.batch(), "id INT", ", 'format' = 'csv'").lines("SELECT * FROM t"))
        .containsExactly("1");
    assertThat(declare(Sql.batch(), "id INT", ", 'csv.heder' = 'true'").error("SELECT * FROM t"))
        .contains("csv.heder");
    assertThat(
            declare(Sql.batch(), "id INT", ", 'scan.on-error' = 'dead-letter'")
                .error("SELECT * FROM t"))
        .contains("scan.dead-letter.path");
    assertThat(declare(Sql.batch(), "v VARIANT", "").error("SELECT * FROM t")).contains("'v'");
    assertThat(
            declare(Sql.batch(), "id INT", "")
                .error("SELECT * FROM t /*+ OPTIONS('path' = '" + folder + "/missing') */"))
        .contains("does not exist");
  }

  @Test
  void aWatchedFolderMovesEventTimeAndFeedsAReloadedLookup() throws Exception {
    Path shops = Csv.save(folder.resolve("shops.csv"), "id,town\n1,Leeds\n");
    Path sales = Files.createDirectory(folder.resolve("sales"));
    Sql sql =
        // More subtasks than files at first, so one that waited for a file would hold time back.
        Sql.streaming("pipeline.auto-watermark-interval", "20 ms", "parallelism.default", "2")
            .run(
                """
                CREATE TABLE sales (shop INT, ts TIMESTAMP(3), now AS PROCTIME(), WATERMARK FOR ts AS ts)
                WITH ('connector' = 'csv-table', 'path' = '%s', 'source.monitor-interval' = '20 ms')""",
                sales)
            .run(
                "CREATE TABLE shops (id INT, town STRING) WITH ('connector' = 'csv-table', 'path' = '%s', 'lookup.full-cache.periodic-reload.interval' = '50 ms')",
                shops);
    String query =
        """
        SELECT MAX(town) FROM (SELECT town, ts FROM sales JOIN shops FOR SYSTEM_TIME AS OF now ON shop = id)
        GROUP BY TUMBLE(ts, INTERVAL '1' DAY)""";
    assertThat(sql.explain(query)).contains("watermark=[", "LookupJoin");
    try (CloseableIterator<Row> towns = sql.tables().executeSql(query).collect()) {
      LocalDate day = LocalDate.of(2024, 1, 1);
      arrive(sales.resolve("first.csv"), "1," + day + "\n1," + day.plusDays(1) + "\n");
      assertThat(towns.next().getField(0)).isEqualTo("Leeds");

      arrive(shops, "town,id\nYork,1\n");
      day = day.plusDays(1);
      do {
        day = day.plusDays(1);
        arrive(sales.resolve(day + ".csv"), "1," + day + "\n");
      } while (!"York".equals(towns.next().getField(0)));
    }
  }

  @Test
  void theBuilderSetsWhatDdlSets() {
    Path file = Csv.save(folder.resolve("people.csv"), "Who#No$Ada#1$%Ben#2$Cleo#three$Dev#4$");
    TableDescriptor people =
        CsvTable.builder()
            .path(file.toString())
            .field("name", DataTypes.STRING())
            .field("id", DataTypes.INT())
            .schema(Schema.newBuilder().columnByMetadata("line", "BIGINT").build())
            .fieldDelimiter("#")
            .lineDelimiter("$")
            .ignoreFirstLine()
            .ignoreParseErrors()
            .commentPrefix("%")
            .build();
    Sql sql = Sql.batch();
    sql.tables().createTemporaryTable("people", people);
    assertThat(sql.lines("SELECT * FROM people")).containsExactly("Ada, 1, 2", "Dev, 4, 5");
    assertThat(people.getOptions())
        .containsEntry("scan.on-error", "skip")
        .containsEntry("csv.header", "skip");

    TableDescriptor other =
        CsvTable.builder()
            .path("in")
            .quoteCharacter('\'')
            .nullLiteral("NA")
            .charset(ISO_8859_1)
            .deadLetterPath("bad")
            .monitorInterval(Duration.ofSeconds(5))
            .partitionedBy("day")
            .build();
    assertThat(other.getPartitionKeys()).containsExactly("day");
    assertThat(other.getOptions())
        .isEqualTo(
            Map.of(
                "connector",
                "csv-table",
                "path",
                "in",
                "csv.quote-character",
                "'",
                "csv.null-literal",
                "NA",
                "csv.charset",
                "ISO-8859-1",
                "scan.on-error",
                "dead-letter",
                "scan.dead-letter.path",
                "bad",
                "source.monitor-interval",
                "5 s"));
    assertThatThrownBy(() -> CsvTable.builder().build()).hasMessageContaining("path");
  }

  private void arrive(Path file, String text) throws IOException {
    Files.move(Csv.save(folder.resolve(".next"), text), file, StandardCopyOption.ATOMIC_MOVE);
  }

  private Sql declare(Sql sql, String columns, String options) {
    return sql.run(
        "CREATE TABLE t (%s) WITH ('connector' = 'csv-table', 'path' = '%s'%s)",
        columns, folder, options);
  }
}
