package io.sluice.csv;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Cells and rows as Spark, Excel, databases and people write them. */
class DialectTest {
  private static final String NOTES = "id INT, note STRING, dir STRING";
  private static final String HEADER = "id,note,dir\n";

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiterString = " -> ",
      quoteCharacter = '`',
      textBlock =
          """
          "a 12\\" rule, steel" -> a 12" rule, steel
          "say \\"hi\\"" -> say "hi"
          "12\\"" -> 12"
          "\\"\\"" -> ""
          "{\\"a\\":[\\"b\\",\\"c\\"]}" -> {"a":["b","c"]}
          "\\"x\\" in C:\\\\temp\\\\" -> "x" in C:\\temp\\
          "\\"x\\" in \\\\host\\temp" -> "x" in \\\\host\\temp
          "C:\\temp\\" -> C:\\temp\\
          "\\\\host, \\""x""\" -> \\\\host, \\"x"
          ="007" -> 007
          ="a,b" -> a,b
          "=""007""\" -> 007
          =A1&"x" -> =A1&"x"
          ="a"&"b" -> ="a"&"b"
          "=""a""&""b""\" -> ="a"&"b"
          """)
  void aCellReadsTheSameAtTheTopAndFarDownInAnySplit(String cell, String value) {
    String row = "2," + cell + ",C:\\temp\\new\n";
    String expected = "2|" + value + "|C:\\temp\\new";
    assertThat(new Csv(folder, NOTES).read(HEADER + row + row)).containsExactly(expected, expected);
    assertThat(
            new Csv(folder, NOTES, "scan.split-size", "17 kb")
                .read(HEADER + "1,\"a, b\",c\n".repeat(7000) + row.repeat(1000)))
        .hasSize(8000)
        .containsOnly("1|a, b|c", expected);
  }

  @Test
  void sparksQuotesAtTheTopSettleThoseThatCouldEndACell() {
    assertThat(
            new Csv(folder, NOTES)
                .read(HEADER + "1,\"12\\\", steel\",x\n2,\"\\\"a\nb\\\"\",y\n3,\"c\\\\d\",z\n"))
        .containsExactly("1|12\", steel|x", "2|\"a\nb\"|y", "3|c\\d|z");
  }

  @Test
  void anEscapeCharacterBeforeALetterIsTextExceptInADumpWithNoQuotes() {
    assertThat(
            new Csv(folder, NOTES, "csv.escape-character", "\\")
                .read("1,\"\\\"a\\\" C:\\new\",C:\\temp\\new\n2,a\\,b\\\\c,\\\\host\\x\n"))
        .containsExactly("1|\"a\" C:\\new|C:\\temp\\new", "2|a,b\\c|\\\\host\\x");
    assertThat(
            new Csv(
                    folder,
                    NOTES,
                    "csv.escape-character",
                    "\\",
                    "csv.disable-quote-character",
                    "true")
                .read("\\N\ta\\tb\\nc\tC:\\Users\\tom\n"))
        .containsExactly("null|a\tb\nc|C:\\Users\\tom");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " -> ",
      quoteCharacter = '`',
      textBlock =
          """
          STRING -> {red,blue} -> [red, blue]
          STRING -> {} -> []
          STRING -> {"a, b",NULL,"NULL","say \\"x\\"",it's;so} -> [a, b, null, NULL, say "x", it's;so]
          STRING -> ["red", "a;b", null, "\\u00e9\\/\\""] -> [red, a;b, null, \u00e9/"]
          STRING -> ['red', "it's", None, '\\xe9'] -> [red, it's, null, \u00e9]
          STRING -> [{"a":[1,"]"]},2] -> [{"a":[1,"]"]}, 2]
          STRING -> [draft] -> [[draft]]
          STRING -> {a};{b} -> [{a}, {b}]
          STRING -> NA -> [NA]
          STRING -> \\N -> null
          INT -> NA -> null
          INT -> 1;NA;3 -> [1, null, 3]
          INT -> {1,234,NULL} -> [1, 234, null]
          DOUBLE -> [1.234, 2] -> [1.234, 2.0]
          BOOLEAN -> {t,f} -> [true, false]
          ARRAY<INT> -> {{1,2},{3,4}} -> [[1, 2], [3, 4]]
          ARRAY<STRING> -> [["a"],[],["b","c"]] -> [[a], [], [b, c]]
          """)
  void anArrayMayStandInBracesOrBrackets(String element, String cell, String value) {
    assertThat(
            new Csv(folder, "id INT, v ARRAY<" + element + ">")
                .read("id;v\n1;\"" + cell.replace("\"", "\"\"") + "\"\n"))
        .containsExactly("1|" + value);
  }

  @ParameterizedTest
  @ValueSource(strings = {"NA", "n/a", "#N/A", "Null", "\\N", "\"NA\"", " NULL "})
  void aWordForAMissingValueIsNullInAnyColumnButAString(String word) {
    String columns =
        "a INT, b DECIMAL(5,2), c DOUBLE, d DATE, e TIME, f TIMESTAMP(3), g BOOLEAN, h MAP<STRING, INT>, i ROW<x STRING, y INT>";
    String text = "a,b,c,d,e,f,g,h,i\n" + (word + ",").repeat(8) + word + "\n";
    assertThat(new Csv(folder, columns, "csv.date-format", "dd/MM/yy").read(text))
        .containsExactly("null|".repeat(8) + "null");
    assertThat(new Csv(folder, "a STRING").read(text)).containsExactly(word.replace("\"", ""));
    assertThat(new Csv(folder, "a INT NOT NULL").error(text)).contains("line 2", "'a'");
  }

  @Test
  void withAnElementDelimiterOtherThanACommaAListHasThatFormAlone() {
    String text = "v\n\"{a,b}\"\n\\N\n";
    assertThat(new Csv(folder, "v ARRAY<STRING>", "csv.array-element-delimiter", ";").read(text))
        .containsExactly("[{a,b}]", "[\\N]");
    assertThat(new Csv(folder, "v ARRAY<STRING>", "csv.array-element-delimiter", ",").read(text))
        .containsExactly("[a, b]", "null");
  }

  @Test
  void amongBytesOnlyWhatNoSinkWritesIsMissing() {
    assertThat(new Csv(folder, "b BYTES").read("b\nNA\nN/A\n#N/A\n\\N\nNULL\nAQ\n"))
        .containsExactly("null", "null", "null", "null", "3542cb", "01");
  }

  @Test
  void rowsMayLeaveOutTheirLastCellsWhereColumnsMayBeMissing() {
    String rows = "1,\"a\",x\n2,\"b\"\n\n3\n";
    for (String text : new String[] {HEADER + rows, rows, (HEADER + rows).replace(',', '\t')}) {
      assertThat(new Csv(folder, NOTES, "csv.allow-missing-columns", "true").read(text))
          .containsExactly("1|a|x", "2|b|null", "3|null|null");
      assertThat(new Csv(folder, NOTES).error(text))
          .contains("2 cells", "csv.allow-missing-columns");
    }
    Csv lenient = new Csv(folder, "a INT, n DOUBLE NOT NULL", "csv.allow-missing-columns", "true");
    assertThat(lenient.error("a;n\n1;1.234\n2\n3;1,5\n")).contains("line 3", "'n'");
    assertThat(lenient.error("a,n\n1,2,3\n")).contains("3 cells");
    assertThat(lenient.error("1:2\n3:4\n")).contains("csv.field-delimiter");
  }

  @Test
  void spacesAreDroppedOnlyWhereEveryDelimiterHasOne() {
    Csv table = new Csv(folder, "town STRING, note STRING, n INT");
    assertThat(table.read("town, note, n\nLeeds, a b, 1\nHull,\" c\", \n"))
        .containsExactly("Leeds|a b|1", "Hull| c|null");
    assertThat(table.read("town,note,n\nLeeds, a, 1\n")).containsExactly("Leeds|a|1");
    assertThat(table.read("town,note,n\nLeeds, a,\n")).containsExactly("Leeds| a|null");
    assertThat(table.read("Leeds, a,1\n")).containsExactly("Leeds| a|1");
    assertThat(new Csv(folder, NOTES, "csv.trim-spaces", "false").read("1, a, b\n"))
        .containsExactly("1| a| b");
    assertThat(new Csv(folder, NOTES, "csv.trim-spaces", "true").read("1, a ,b\n"))
        .containsExactly("1|a|b");
  }
}
