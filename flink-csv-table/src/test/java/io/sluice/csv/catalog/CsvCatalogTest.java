package io.sluice.csv.catalog;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.csv.Csv;
import io.sluice.testing.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.catalog.exceptions.TableNotExistException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class CsvCatalogTest {
  @TempDir Path folder;

  static Stream<Arguments> files() {
    return Stream.of(
        Arguments.of(
            "id,price,ok,day,at\n1,2.5,true,2024-03-15,2024-03-15 10:00\n2,,FALSE,,\n",
            "id BIGINT, price DOUBLE, ok BOOLEAN, day DATE, at TIMESTAMP(3)",
            2),
        Arguments.of(
            "\uFEFFtown;sum;day\r\nGraz, Mur;12,5;15.03.2024\r\nLinz;1.234;1.4.2024\r\n",
            "town STRING, sum DOUBLE, day DATE",
            2),
        Arguments.of(
            "code,id,ip,phone\n007,4000000000000000000000001,192.168.100.200,555 123 456\n",
            "code STRING, id STRING, ip STRING, phone STRING",
            1),
        Arguments.of("n;day\n1.234;03/04/2024\n", "n STRING, day STRING", 1),
        Arguments.of("a,b\n03/04/2024,25/04/2024\n", "a DATE, b DATE", 1),
        Arguments.of("list,n\n\"1,2\",1.234\n", "list STRING, n DOUBLE", 1),
        Arguments.of("code;n\n1,5;1.234\n1,5x;2\n", "code STRING, n STRING", 2),
        Arguments.of(
            "Stock report,,\nPrinted,2024-03-15,\n,,\nitem,qty,price\npen,1,2\n",
            "item STRING, qty BIGINT, price BIGINT",
            1),
        Arguments.of("Report\nPrinted,2024-03-15\nitem,qty\npen,1\n", "item STRING, qty BIGINT", 1),
        Arguments.of(
            "# Exported: today\n# Source: shop\nitem\tqty\npen\t1\nink\t2\n",
            "item STRING, qty BIGINT",
            2),
        Arguments.of("land,2023,2024\nPeru,5,6\n", "land STRING, 2023 BIGINT, 2024 BIGINT", 1),
        Arguments.of(",a,a,\n0,1,2,\n", "column1 BIGINT, a BIGINT, a_2 BIGINT", 1),
        Arguments.of("a,b,\nx,y,z\n", "a STRING, b STRING, column3 STRING", 1),
        Arguments.of("1;pen\n2;ink\n", "column1 BIGINT, column2 STRING", 2),
        Arguments.of("weight\n12,5\n3,25\n", "weight DOUBLE", 2),
        Arguments.of("name\nSmith, John\nDoe, Jane\n", "name STRING", 2),
        Arguments.of("sep=|\na|b\n", "a STRING, b STRING", 0));
  }

  @ParameterizedTest
  @MethodSource("files")
  void infersColumnsWithWhichTheFileIsRead(String text, String columns, int rows) throws Exception {
    Csv.save(folder.resolve("t.csv"), text);
    assertThat(catalog().columns("t")).isEqualTo(columns);
    assertThat(catalog().rows("t")).hasSize(rows);
  }

  @Test
  void tablesAreTheFilesAndFoldersThatHoldCsv() throws Exception {
    Stream.of(
            "a.csv",
            "a.csv.gz",
            "b.2024.TSV",
            "c/x=1/part.csv",
            "notes.md",
            "pictures/cat.png",
            ".hidden.csv")
        .forEach(name -> Csv.save(folder.resolve("data").resolve(name), "n\n1\n"));
    Csv.save(folder.resolve("secret.csv"), "n\n1\n");
    CatalogFolder catalog = catalog("path", folder.resolve("data").toString());
    assertThat(catalog.catalog().listTables("csv")).containsExactly("a", "a.csv.gz", "b.2024", "c");
    for (String name : List.of("../secret", "..", ".", "c/x=1", "*", folder + "/secret")) {
      assertThat(catalog.catalog().tableExists(new ObjectPath("csv", name))).isFalse();
      assertThatThrownBy(() -> catalog.table(name)).isInstanceOf(TableNotExistException.class);
    }
  }

  @Test
  void aLargeFileIsSampledUpToItsEndAndAChangedOneAgain() throws Exception {
    CatalogFolder catalog = catalog();
    Csv.save(folder.resolve("t.csv"), "n,s\n1,a\n");
    assertThat(catalog.columns("t")).isEqualTo("n BIGINT, s STRING");
    Csv.save(
        folder.resolve("t.csv"),
        "n,s\n" + ("1," + "a".repeat(1000) + "\n").repeat(12_000) + "1.5,a\n");
    assertThat(catalog.columns("t")).isEqualTo("n DOUBLE, s STRING");
  }

  @Test
  void theCatalogsOptionsReachInferenceAndTheTables() throws Exception {
    Csv.save(folder.resolve("t.csv"), "n,a,b\nNA,03/04/24,2024-03-15\n1,NA,NA\n");
    CatalogFolder catalog = catalog("csv.null-literal", "NA", "csv.date-format", "dd/MM/yy");
    assertThat(catalog.columns("t")).isEqualTo("n BIGINT, a DATE, b STRING");
    assertThat(catalog.table("t").getOptions()).containsEntry("csv.null-literal", "NA");
  }

  @Test
  void onlyFoldersAreWatched() throws Exception {
    Csv.save(folder.resolve("file.csv"), "n\n1\n");
    Csv.save(folder.resolve("folder/a.csv"), "n\n1\n");
    CatalogFolder catalog = catalog("source.monitor-interval", "1 s");
    assertThat(catalog.table("file").getOptions()).doesNotContainKey("source.monitor-interval");
    assertThat(catalog.table("folder").getOptions()).containsKey("source.monitor-interval");
  }

  @Test
  void whatCannotBeInferredIsExplainedAndDoesNotBreakTheListing() throws Exception {
    Csv.save(folder.resolve("empty.csv"), "");
    Csv.save(folder.resolve("latin.csv"), "a\n\u00E8\n".getBytes(ISO_8859_1));
    Csv.save(folder.resolve("mixed/a.csv"), "a,b\n1,2\n");
    Csv.save(folder.resolve("mixed/b.csv"), "c,d\n1,2\n");
    CatalogFolder catalog = catalog();
    assertThat(catalog.catalog().listTables("csv")).hasSize(3);
    assertThatThrownBy(() -> catalog.table("empty")).hasMessageContaining("CREATE TABLE");
    assertThatThrownBy(() -> catalog.rows("latin")).hasMessageContaining("csv.charset");
    assertThatThrownBy(() -> catalog.table("mixed")).hasMessageContaining("no column in common");
    assertThatThrownBy(() -> catalog("path", folder + "/nowhere").catalog().open())
        .hasMessageContaining("not a folder");
  }

  @Test
  void aFolderIsOneTableThatTakesInsertsButLosesNoFile() {
    Csv.save(folder.resolve("trade/year=2023/a.csv"), "item,sold\npen,1.5\n");
    Csv.save(folder.resolve("trade/year=2024/b.csv.gz"), "Sold;Item;note\n2,5;ink;new\n");
    Csv.save(folder.resolve("trade/README.md"), "Sales by year\n");
    Sql sql = Sql.batch().run("CREATE CATALOG files WITH ('type' = 'csv', 'path' = '%s')", folder);
    sql.run("INSERT INTO files.csv.trade VALUES ('mat', 3, 'added', 2025)");
    List<String> rows =
        List.of("pen, 1.5, null, 2023", "ink, 2.5, new, 2024", "mat, 3.0, added, 2025");
    assertThat(sql.lines("SELECT * FROM files.csv.trade")).isEqualTo(rows);

    assertThat(sql.error("INSERT OVERWRITE files.csv.trade SELECT * FROM files.csv.trade"))
        .contains("SHOW CREATE TABLE");
    assertThat(sql.error("DROP TABLE files.csv.trade")).contains("delete its file");
    String ddl = sql.lines("SHOW CREATE TABLE files.csv.trade").get(0);
    assertThat(sql.run(ddl.replace("`files`.`csv`.`trade`", "copy")).lines("SELECT * FROM copy"))
        .isEqualTo(rows);
  }

  @Test
  void timesKeepTheirMillisecondsWhenReadInferredAndWritten() throws IOException {
    Path file = Csv.save(folder.resolve("t.csv"), "at\n10:00:00.123\n");
    Path copy = folder.resolve("copy.csv");
    String ddl = "CREATE TABLE %s (`at` TIME(3)) WITH ('connector' = 'csv-table', 'path' = '%s')";
    Sql sql =
        Sql.batch()
            .run("CREATE CATALOG files WITH ('type' = 'csv', 'path' = '%s')", folder)
            .run(ddl, "declared", file)
            .run(ddl, "copy", copy)
            .run("INSERT INTO copy SELECT * FROM declared UNION ALL SELECT * FROM files.csv.t");
    assertThat(Files.readString(copy)).isEqualTo("at\n10:00:00.123\n10:00:00.123\n");
    assertThat(sql.lines("SELECT * FROM files.csv.copy"))
        .containsExactly("10:00:00.123", "10:00:00.123");
  }

  private CatalogFolder catalog(String... options) {
    return new CatalogFolder(folder, options);
  }
}
