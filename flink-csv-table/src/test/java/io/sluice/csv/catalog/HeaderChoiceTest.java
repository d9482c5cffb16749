package io.sluice.csv.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.sluice.core.scan.BadRecordException;
import io.sluice.csv.Csv;
import io.sluice.testing.RandomData;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.table.catalog.exceptions.CatalogException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which lines the catalog takes for the header and the rows. A tilde stands for a line end. */
class HeaderChoiceTest {
  private static final List<String> DELIMITERS = List.of(",", ";", "\t", "|");

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiterString = " -> ",
      quoteCharacter = '`',
      textBlock =
          """
          name,town,~Ada,Leeds,new~Bo,Ghent,12~Cy,Graz, -> name STRING, town STRING, column3 STRING / Ada|Leeds|new / Bo|Ghent|12 / Cy|Graz|null
          name,town,~Ada,Leeds,new~Bo,Ghent,1~Cy,Graz,2~Di,Hull,3 -> name STRING, town STRING, column3 STRING / Ada|Leeds|new / Bo|Ghent|1 / Cy|Graz|2 / Di|Hull|3
          a,b,,~w,x,y,z~s,t,1,2 -> a STRING, b STRING, column3 STRING, column4 STRING / w|x|y|z / s|t|1|2
          name,~Ada,5~Bo,6 -> name STRING, column2 BIGINT / Ada|5 / Bo|6
          name,town,~Ada,Leeds~Bo,Ghent,x -> name STRING, town STRING, column3 STRING / Ada|Leeds|null / Bo|Ghent|x
          ,town~a,Leeds~b,Ghent -> column1 STRING, town STRING / a|Leeds / b|Ghent
          1,pen,\\N~2,ink,5 -> column1 BIGINT, column2 STRING, column3 BIGINT / 1|pen|null / 2|ink|5
          pen,null~ink,5 -> column1 STRING, column2 BIGINT / pen|null / ink|5
          pen,\\N~ink,blue -> column1 STRING, column2 STRING / pen|\\N / ink|blue
          Ada,Leeds,~Bo,Leeds,5 -> column1 STRING, column2 STRING, column3 BIGINT / Ada|Leeds|null / Bo|Leeds|5
          1,pen,unknown~2,ink,5 -> column1 BIGINT, column2 STRING, column3 STRING / 1|pen|unknown / 2|ink|5
          2023,Leeds~2024,Ghent -> column1 BIGINT, column2 STRING / 2023|Leeds / 2024|Ghent
          10:00:00,Leeds~11:00:00,Ghent -> column1 TIME(0), column2 STRING / 10:00|Leeds / 11:00|Ghent
          1,2,3~4,5,6 -> column1 BIGINT, column2 BIGINT, column3 BIGINT / 1|2|3 / 4|5|6
          Ada,0,1~Bo,1,0 -> column1 STRING, column2 BIGINT, column3 BIGINT / Ada|0|1 / Bo|1|0
          #FF0000,255~#00FF00,9 -> column1 STRING, column2 BIGINT / #FF0000|255 / #00FF00|9
          town,2024-03-01,2024-03-02~Leeds,10,20 -> town STRING, 2024-03-01 BIGINT, 2024-03-02 BIGINT / Leeds|10|20
          name,1 Mar 2024~Ada,here~Bo,away -> name STRING, 1 Mar 2024 STRING / Ada|here / Bo|away
          0,1,2~10,20,30~7,8,9 -> 0 BIGINT, 1 BIGINT, 2 BIGINT / 10|20|30 / 7|8|9
          0,1~Ada,Leeds~Bo,Ghent -> 0 STRING, 1 STRING / Ada|Leeds / Bo|Ghent
          ,0,1~0,5,6~1,7,8 -> column1 BIGINT, 0 BIGINT, 1 BIGINT / 0|5|6 / 1|7|8
          ,0~0,5~1,7 -> column1 BIGINT, 0 BIGINT / 0|5 / 1|7
          id,1,2,3~7,5,5,5 -> id BIGINT, 1 BIGINT, 2 BIGINT, 3 BIGINT / 7|5|5|5
          region,NA,EU~x,1,2 -> region STRING, NA BIGINT, EU BIGINT / x|1|2
          #,name~1,Ada -> # BIGINT, name STRING / 1|Ada
          # time,value~1,2 -> # time BIGINT, value BIGINT / 1|2
          # one, two~#~# name,town~Ada,Leeds -> # name STRING, town STRING / Ada|Leeds
          # Source,ONS~item,qty~pen,1 -> item STRING, qty BIGINT / pen|1
          # a note~# more, and more~1,pen~2,ink -> column1 BIGINT, column2 STRING / 1|pen / 2|ink
          Stock report,,~name,town,note~Ada,Leeds,new -> name STRING, town STRING, note STRING / Ada|Leeds|new
          Details,,Values,~id,item,qty,price~1,pen,2,3 -> id BIGINT, item STRING, qty BIGINT, price BIGINT / 1|pen|2|3
          Account:,123~From:,2024-01-01~~day,note,sum~2024-01-02,tea,3 -> day DATE, note STRING, sum BIGINT / 2024-01-02|tea|3
          Printed,2024-03-15~By,Ada~~id,item,qty~1,pen,2 -> id BIGINT, item STRING, qty BIGINT / 1|pen|2
          name,town~~Ada,Leeds~~Bo,Ghent -> name STRING, town STRING / Ada|Leeds / Bo|Ghent
          id, town~1, Leeds~2, "a b"~3, ~4,Hull -> id BIGINT, town STRING / 1|Leeds / 2|a b / 3|null / 4|Hull
          id , town~1 , Leeds -> id BIGINT, town STRING / 1|Leeds
          1, Leeds~2, Ghent -> column1 BIGINT, column2 STRING / 1|Leeds / 2|Ghent
          name,score~Ada,absent~Bo,12 -> name STRING, score STRING / Ada|absent / Bo|12
          firm,sales~Shell,5~Total,4~BP,3~TotalEnergies,2 -> firm STRING, sales BIGINT / Shell|5 / Total|4 / BP|3 / TotalEnergies|2
          film,year~Up,2009~Total Recall,1990 -> film STRING, year BIGINT / Up|2009 / Total Recall|1990
          town,n~Leeds,1~Ghent,2~,3 -> town STRING, n BIGINT / Leeds|1 / Ghent|2 / null|3
          """)
  void noRowIsLostOrInventedUnderAnyDelimiter(String text, String table) throws Exception {
    for (String delimiter : DELIMITERS) {
      assertThat(new CatalogFolder(folder).read(file(text, delimiter)))
          .as(delimiter)
          .isEqualTo(table);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " -> ",
      textBlock =
          """
          region,sum~north,5~south,6~~id,item,qty~1,pen,2~2,ink,3 -> 1 -> id BIGINT, item STRING, qty BIGINT / 1|pen|2 / 2|ink|3
          Sales 2024,,~region,sum,~north,5,~,,~id,item,qty~1,pen,2 -> 2 -> id BIGINT, item STRING, qty BIGINT / 1|pen|2
          north,5~south,6~id,item,qty~1,pen,2~2,ink,3 -> 1 -> id BIGINT, item STRING, qty BIGINT / 1|pen|2 / 2|ink|3
          id,item~7,cup~~id,item,qty~1,pen,2~2,ink,3 -> 1 -> id BIGINT, item STRING, qty BIGINT / 1|pen|2 / 2|ink|3
          key,word~a,b~~name,town,note~Ada,Leeds,new -> 1 -> name STRING, town STRING, note STRING / Ada|Leeds|new
          region,sum~north,5~~item,qty~pen,2 -> 1 -> item STRING, qty BIGINT / pen|2
          People,,~name,town,note~Ada,Leeds,new -> 1 -> name STRING, town STRING, note STRING / Ada|Leeds|new
          item,qty,price~,pcs,EUR~pen,1,2 -> 2 -> item STRING, qty BIGINT, price BIGINT / pen|1|2
          time,heat~s,K~1,2~3,4 -> 2 -> time BIGINT, heat BIGINT / 1|2 / 3|4
          time,heat~s,K~Smp,Avg~1,2~3,4 -> 2 -> time BIGINT, heat BIGINT / 1|2 / 3|4
          id,qty~1,2~2,6~Total,8~Average,4~,~Source: the shop, -> 4 -> id BIGINT, qty BIGINT / 1|2 / 2|6
          town,sum~name,EUR~a,1~b,2~c,5 -> 2 -> town STRING, sum BIGINT / a|1 / b|2 / c|5
          id,item,qty~1,pen,2~2,ink,3~Total,,5 -> 4 -> id BIGINT, item STRING, qty BIGINT / 1|pen|2 / 2|ink|3
          item,qty~pen,2~ink,3~,~GRAND TOTAL:,$5~,~ -> 5 -> item STRING, qty BIGINT / pen|2 / ink|3
          id,item,qty~1,pen,2~2,ink,3~,Summe,5 -> 4 -> id BIGINT, item STRING, qty BIGINT / 1|pen|2 / 2|ink|3
          item,qty~pen,2~ink,3~Total of 2 items,5 -> 4 -> item STRING, qty BIGINT / pen|2 / ink|3
          item,qty,cost~pen,2,0.1~ink,3,0.2~,5,0.3 -> 4 -> item STRING, qty BIGINT, cost DOUBLE / pen|2|0.1 / ink|3|0.2
          """)
  void aLineThatMayNotBelongIsNamedUntilItIsSkipped(String text, int line, String skipped)
      throws Exception {
    for (String delimiter : DELIMITERS) {
      String file = file(text, delimiter);
      assertThat(new CatalogFolder(folder, "scan.on-error", "skip").error(file))
          .contains("AMBIGUOUS", ".csv, line " + line + ":", "csv.doubtful-lines");
      assertThat(new CatalogFolder(folder, "csv.doubtful-lines", "skip").read(file))
          .isEqualTo(skipped);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " -> ",
      textBlock =
          """
          country,town~UK,Leeds,north~UK,Bath,south -> line 2: it has 3 cells
          country,town~UK,Leeds,5~UK,Bath,6 -> line 2: it has 3 cells
          a,b~r1,1,2~r2,3,4 -> line 2: it has 3 cells
          name~Ada,5~Bo,6 -> line 1: it has 1 cell
          name,qty~Ada,many,x~Bo,5,y -> line 1: the line (name, qty) may begin a table
          country~UK,Leeds,north~UK,Bath,south -> line 1: the line (country) may begin a table
          name,~Ada,new~Bo,12 -> line 1: the line (name, ) may begin a table
          0,1,2~3,4,5 -> may be the header or a row
          0,1~0,2~1,2 -> may be the header or a row
          town,1,2,3~Leeds,10,20,30 -> may be the header or a row
          pen,2000~ink,150 -> may be the header or a row
          nm,400,415~1,5,6 -> may be the header or a row
          """)
  void whatHasTwoReadingsIsRefusedByItsLine(String text, String cause) {
    assertThat(new CatalogFolder(folder).error(file(text, ","))).contains(cause);
  }

  @Test
  void aHeaderThatIsSaidToBeOneMayLeaveColumnsUnnamed() throws Exception {
    CatalogFolder catalog = new CatalogFolder(folder, "csv.header", "true");
    assertThat(catalog.read("name,town,\nAda,Leeds,new\nBo,Ghent,12\n"))
        .isEqualTo("name STRING, town STRING, column3 STRING / Ada|Leeds|new / Bo|Ghent|12");
    assertThat(catalog.read("name,\nAda,new\nBo,12\n"))
        .isEqualTo("name STRING, column2 STRING / Ada|new / Bo|12");
    assertThat(catalog.read("Stock report,\nitem,qty\npen,1\n"))
        .isEqualTo("item STRING, qty BIGINT / pen|1");
  }

  @Test
  void anUnnamedColumnCountsEvenIfItsFirstValueComesLate() throws Exception {
    assertThat(new CatalogFolder(folder).read("a,b,,\n" + "x,y,,\n".repeat(100) + "x,y,z,\n"))
        .startsWith("a STRING, b STRING, column3 STRING / ")
        .endsWith("x|y|z");
  }

  @Test
  void aLongBlockOfNotesIsPassedOverByTheCatalogAndByADeclaredTable() throws Exception {
    String notes =
        "#\n# columns: yr,mon,ppm\n" + "# a note, about the station, and its place\n".repeat(3000);
    for (String delimiter : DELIMITERS) {
      String rows = file("1990,1,353.8~1991,2,354.9", delimiter);
      for (String text : List.of(notes + file("yr,mon,ppm", delimiter) + rows, notes + rows)) {
        assertThat(new CatalogFolder(folder).read(text))
            .endsWith("DOUBLE / 1990|1|353.8 / 1991|2|354.9");
        assertThat(new Csv(folder, "yr INT, mon INT, ppm DOUBLE").read(text))
            .containsExactly("1990|1|353.8", "1991|2|354.9");
      }
    }
    assertThat(new CatalogFolder(folder).read(notes + "town\nLeeds\n"))
        .isEqualTo("town STRING / Leeds");
  }

  @Test
  void withoutAHeaderADecimalCommaIsNoDelimiter() throws Exception {
    assertThat(new CatalogFolder(folder).read("1,5;2,5\n3,5;4,5\n"))
        .endsWith("DOUBLE / 1.5|2.5 / 3.5|4.5");
    assertThat(new CatalogFolder(folder).read("Leeds;1,5\nGhent;4,5\n"))
        .endsWith("/ Leeds|1.5 / Ghent|4.5");
  }

  @Test
  void theFilesOfADumpHaveNoHeaderThoughOneBeginsWithWords() throws Exception {
    Csv.save(folder.resolve("dump/a.tsv"), "pen\tblue\nink\tred\n");
    Csv.save(folder.resolve("dump/b.tsv"), "mat\t\\N\n");
    assertThat(new CatalogFolder(folder).rows("dump")).hasSize(3);
  }

  @Test
  void theTotalsOfEachFileAreFoundHoweverItIsStoredOrCut() throws Exception {
    String text = "item,qty\n" + "Total,1\npen,1\n".repeat(25_000) + "Total,50000\n\n";
    Csv.save(folder.resolve("sales/a.csv"), text);
    Csv.save(folder.resolve("sales/b.csv.gz"), text);
    assertThat(new CatalogFolder(folder, "csv.doubtful-lines", "skip").rows("sales"))
        .hasSize(100_000)
        .containsOnly("Total|1", "pen|1");
    for (int size = 1; size < 40; size += 3) {
      assertThat(
              new Csv(
                      folder,
                      "item STRING, qty INT",
                      "csv.doubtful-lines",
                      "skip",
                      "scan.split-size",
                      "" + size)
                  .read("item,qty\nTotal,1\npen,2\nTotal,3\n,\n"))
          .containsExactly("Total|1", "pen|2");
    }
  }

  @Test
  void doubtfulLinesAreRowsWhereTheyAreToBeRead() throws Exception {
    String text = "item,qty\n,pcs\npen,2\nTotal,2\n";
    assertThat(new CatalogFolder(folder, "csv.doubtful-lines", "read").read(text))
        .isEqualTo("item STRING, qty STRING / null|pcs / pen|2 / Total|2");
    assertThat(new Csv(folder, "item STRING, qty STRING").read(text)).hasSize(3);
    assertThat(
            new CatalogFolder(folder, "csv.doubtful-lines", "read")
                .read("genres\nwar|love\nlove|song\n"))
        .isEqualTo("genres STRING / war|love / love|song");
  }

  @Test
  void randomTextGivesRowsOrARecordsErrorAndNoBadValue() {
    List<String> pieces =
        List.of(
            ",",
            ",",
            ",",
            ";",
            "\n",
            "\n",
            "\n",
            "#",
            "# ",
            " ",
            "\"",
            "\\",
            "=",
            "0",
            "1",
            "2",
            ".",
            "2024",
            "a",
            "b",
            "NA",
            "Total",
            "$",
            ":",
            "3/4/2024");
    for (int seed = 0; seed < 1000; seed++) {
      RandomData data = new RandomData(seed);
      String text =
          "a"
              + Stream.generate(() -> data.pick(pieces))
                  .limit(data.random().nextInt(30))
                  .collect(Collectors.joining());
      String file = text.substring(seed % 2);
      CatalogFolder catalog =
          new CatalogFolder(
              folder.resolve("s" + seed),
              "csv.header",
              data.pick(List.of("auto", "auto", "true", "false", "skip")),
              "csv.doubtful-lines",
              data.pick(List.of("fail", "skip", "read")));
      Throwable error = catchThrowable(() -> catalog.read(file));
      if (error != null) {
        assertThat(error)
            .as("seed %d: %s", seed, file)
            .isInstanceOfAny(BadRecordException.class, CatalogException.class)
            .hasMessageNotContaining("BAD_VALUE");
      }
    }
  }

  private static String file(String text, String delimiter) {
    return text.replace("~", "\n").replace(",", delimiter) + "\n";
  }
}
