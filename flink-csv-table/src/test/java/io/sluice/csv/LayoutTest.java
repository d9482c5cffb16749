package io.sluice.csv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Map;
import org.apache.flink.table.api.ValidationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Headers, delimiters and the other things that each file shows for itself. */
class LayoutTest {
  private static final String STOCK = "id INT, item STRING, qty INT";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,item,qty\n1,pen,5\n2,ink,7\n",
        "1,pen,5\n2,ink,7",
        "\uFEFFid;item;qty\r\n1;pen;5\r\n2;ink;7\r\n",
        "id\titem\tqty\r1\tpen\t5\r2\tink\t7\r",
        "1|pen|5\r\n2|ink|7\n",
        " QTY ,Remark,Item\u00A0, Id\n5,\"a,b\",pen,1\n7,,ink,2\n",
        "\"id\",\"item\",\"qty\"\n\"1\",\"pen\",\"5\"\n\"2\",\"ink\",\"7\"\n",
        "id, \"item\", qty\n1, \"pen\" , 5\n2, \"ink\", 7\n",
        "Stock, all depots;;\n\nPrinted;2024-03-15\n;;\nid;item;qty\n1;pen;5\n2;ink;7\n",
        "sep=:\nid:item:qty\n1:pen:5\n2:ink:7\n",
        "SEP=;;;\r\n1;pen;5\r\n2;ink;7\r\n",
        "id,item,qty,\n1,pen,5,\n2,ink,7,\n",
        "id,item,qty\n1,pen,5,\n2,ink,7,\n",
        "id,item,qty,\n1,pen,5\n2,ink,7\n",
        "1,pen,5,\n2,ink,7,\n",
        ",id,item,qty,x,x\n0,1,pen,5,,\n1,2,ink,7,,\n",
        "\n\nid,item,qty\n1,pen,5\n\n   \n2,ink,7\n\n\n",
        "id,item,qty\n1,pen,5\n2,ink,7\n,,\n,,\n\n",
        "id,item,qty\n1,pen,5\n,\n2,ink,7\n"
      })
  void ordinarySavingsGiveTheSameRows(String text) {
    assertThat(new Csv(folder, STOCK).read(text)).containsExactly("1|pen|5", "2|ink|7");
  }

  @Test
  void bareDelimitersAreARowOfNullsUnlessTheyAreSpareRowsAtTheEnd() {
    Csv table = new Csv(folder, STOCK);
    assertThat(table.read(",,\n1,pen,5\n,,\n")).containsExactly("null|null|null", "1|pen|5");
    assertThat(table.read("1,pen,5\n,,\n,,")).hasSize(3);
    assertThat(new Csv(folder, STOCK, "csv.null-literal", "").read("1,pen,5\n,,\n")).hasSize(2);
    assertThat(table.readPath(Csv.save(folder.resolve("a.csv.gz"), ",,\n1,pen,5\n,,\n")))
        .hasSize(2);
  }

  @Test
  void oneSurplusEmptyCellAmongWholeRowsIsABrokenRecord() {
    assertThat(new Csv(folder, "a STRING, b STRING").error("a,b\n1,2\nFlat 2, Quay Road,\n3,4\n"))
        .contains("BROKEN_RECORD", "input.csv, line 3", "3 cells", "the header has 2");
  }

  @Test
  void blankLinesAreNullInAFileOfOneColumn() {
    assertThat(new Csv(folder, "n INT").read("n\n1\n\n3\n")).containsExactly("1", "null", "3");
    assertThat(new Csv(folder, "n INT").read("n,m\n1,2\n\n3,4\n")).containsExactly("1", "3");
    assertThat(new Csv(folder, "n DOUBLE").read("n\n1,5\n2,25\n")).containsExactly("1.5", "2.25");
    assertThat(new Csv(folder, "s STRING").read("s\na;b\n")).containsExactly("a;b");
    assertThat(new Csv(folder, "s STRING").error("1,2,3\n")).contains("3 cells");
  }

  @Test
  void typesSettleADelimiterThatTheCountOfCellsLeavesOpen() {
    assertThat(new Csv(folder, "id INT, s STRING").read("1;a,b\n")).containsExactly("1|a,b");
    assertThat(new Csv(folder, "id INT, s STRING").read("1,a;b\n")).containsExactly("1|a;b");
  }

  @Test
  void aDelimiterThatNothingSettlesIsAskedFor() {
    assertThat(new Csv(folder, "a STRING, b STRING").error("Leeds, north;dry\n"))
        .contains("csv.field-delimiter");
    assertThat(new Csv(folder, "s STRING, tags ARRAY<STRING>").read("x,a;b\n"))
        .containsExactly("x|[a, b]");
  }

  @Test
  void aHeaderThatLacksAColumnIsAnErrorUnlessAllowed() {
    String text = "id,item,quantity\n1,pen,5\n";
    assertThat(new Csv(folder, STOCK).only(0).error(text))
        .contains("line 1", "'qty'", "id, item, quantity", "csv.allow-missing-columns");
    assertThat(new Csv(folder, STOCK, "csv.allow-missing-columns", "true").read(text))
        .containsExactly("1|pen|null");
  }

  @Test
  void aFirstLineThatNamesJustSomeColumnsIsAskedAbout() {
    String text = "id;thing;count\n1;pen;5\n";
    assertThat(new Csv(folder, STOCK).error(text)).contains("csv.header", "item, qty");
    assertThat(new Csv(folder, STOCK, "csv.header", "skip").read(text)).containsExactly("1|pen|5");
    assertThat(new Csv(folder, STOCK, "csv.ignore-first-line", "true").read(text))
        .containsExactly("1|pen|5");
    assertThat(
            new Csv(folder, STOCK, "csv.header", "true", "csv.allow-missing-columns", "true")
                .read(text))
        .containsExactly("1|null|null");
    assertThat(new Csv(folder, "id STRING, b STRING, c STRING", "csv.header", "false").read(text))
        .hasSize(2);
  }

  @Test
  void skipNeverDropsARowBelowACommentedHeader() {
    Csv table = new Csv(folder, STOCK, "csv.header", "skip", "csv.allow-comments", "true");
    assertThat(table.read("#no,what,count\n1,pen,5\n")).containsExactly("1|pen|5");
    assertThat(table.read("# export\nno,what,count\n1,pen,5\n")).containsExactly("1|pen|5");
  }

  @Test
  void aHeaderAndItsRowsMayBeginWithAHash() {
    assertThat(
            new Csv(folder, "`#` STRING, item STRING, qty INT", "csv.allow-missing-columns", "true")
                .read("# a note\n#,item\n#1,pen\n#2,ink\n"))
        .containsExactly("#1|pen|null", "#2|ink|null");
  }

  @Test
  void aNameThatOccursTwiceIsNeverGuessedAt() {
    assertThat(new Csv(folder, "a INT, b INT").error("a,b,a\n1,2,3\n"))
        .contains("'a' twice", "a_2");
    assertThat(new Csv(folder, "a INT, a_2 INT, column4 INT").read("a,b,a,\n1,2,3,4\n"))
        .containsExactly("1|3|4");
    assertThat(new Csv(folder, "a INT, `A` INT").read("A,a\n1,2\n")).containsExactly("2|1");
    assertThat(new Csv(folder, "ab INT").error("Ab,aB\n1,2\n")).contains("more than one name");
    assertThat(new Csv(folder, "`Gr\u00F6\u00DFe` INT").read("Gro\u0308\u00DFe\n1\n"))
        .containsExactly("1");
  }

  @Test
  void delimitersCommentsQuotesAndEscapesCanBeSet() {
    assertThat(
            new Csv(
                    folder,
                    STOCK,
                    "csv.field-delimiter",
                    "#",
                    "csv.line-delimiter",
                    "$",
                    "csv.comment-prefix",
                    "%")
                .withLines()
                .read("1#a\nb#5$%2#x#6$3#\"$\"#7$\n"))
        .containsExactly("1|a\nb|5|1", "3|$|7|3");
    assertThat(
            new Csv(folder, STOCK, "csv.field-delimiter", "|", "csv.line-delimiter", "|\\n")
                .read("1|a|5|\n2||7|\n"))
        .containsExactly("1|a|5", "2|null|7");
    assertThat(
            new Csv(
                    folder,
                    STOCK,
                    "csv.field-delimiter",
                    "\u00A6\u00A6",
                    "csv.quote-character",
                    "\u00FE")
                .read("1\u00A6\u00A6\u00FE\u00A7\u00A6\u00A6\u00FE\u00FE\u00FE\u00A6\u00A65"))
        .containsExactly("1|\u00A7\u00A6\u00A6\u00FE|5");
    assertThat(
            new Csv(folder, STOCK, "csv.escape-character", "\\", "csv.null-literal", "\\N")
                .read("1,a\\,b\\n,\\N\n2,\"\\\"\",7\n3,\\\\N,8"))
        .containsExactly("1|a,b\\n|null", "2|\"|7", "3|\\N|8");
    assertThat(
            new Csv(
                    folder,
                    STOCK,
                    "csv.disable-quote-character",
                    "true",
                    "csv.field-delimiter",
                    "\\t")
                .read("1\t\"a\t5\n"))
        .containsExactly("1|\"a|5");
  }

  @Test
  void quotesInsideAnUnquotedCellAreText() {
    assertThat(new Csv(folder, STOCK).read("1,a 12\" rule,5\n2, \"Hi\" she said,7\n3, \"open,8\n"))
        .containsExactly("1|a 12\" rule|5", "2| \"Hi\" she said|7", "3| \"open|8");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
  void aByteOrderMarkSettlesTheCharset(String charset) {
    String text = "\uFEFFid,item,qty\n" + "1,\u4E0A\uD83D\uDEB2,5\n".repeat(20_000);
    assertThat(
            new Csv(folder, STOCK, "csv.charset", "windows-1252", "scan.split-size", "70 kb")
                .read(text.getBytes(Charset.forName(charset))))
        .hasSize(20_000)
        .containsOnly("1|\u4E0A\uD83D\uDEB2|5");
  }

  @Test
  void clashingOrBrokenOptionsAreRefusedByName() {
    Map<String, String> broken =
        Map.of(
            "csv.field-delimiter", "\"",
            "csv.line-delimiter", "",
            "csv.quote-character", "ab",
            "csv.comment-prefix", ",",
            "csv.charset", "klingon",
            "csv.decimal-separator", ";",
            "csv.date-format", "{",
            "csv.max-record-size", "2 gb",
            "scan.split-size", "0",
            "source.path.regex-pattern", "(");
    broken.forEach(
        (option, value) ->
            assertThatThrownBy(() -> new Csv(folder, STOCK, option, value).read(""))
                .isInstanceOf(ValidationException.class)
                .hasMessageContaining(option));
  }
}
