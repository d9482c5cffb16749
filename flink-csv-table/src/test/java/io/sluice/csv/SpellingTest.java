package io.sluice.csv;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Values as people and spreadsheets spell them. */
class SpellingTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiterString = " -> ",
      quoteCharacter = '`',
      textBlock =
          """
          DECIMAL(12,2) -> 100,000.00 -> 100000.00
          DECIMAL(12,2) -> 1.234,50 -> 1234.50
          DECIMAL(12,2) -> -12,5 -> -12.50
          DECIMAL(12,3) -> 0,125 -> 0.125
          DECIMAL(12,3) -> 1234,567 -> 1234.567
          DECIMAL(12,3) -> 1.234 -> 1.234
          DECIMAL(12,2) -> 1\u00A0234\u00A0567,5 -> 1234567.50
          DECIMAL(12,2) -> 1'234.5 -> 1234.50
          INT -> 1,234 -> 1234
          INT -> 1.234.567 -> 1234567
          INT -> 12,34,567 -> 1234567
          INT -> \u22127\u00A0 -> -7
          INT -> 1.2E1 -> 12
          DOUBLE -> 1,5E-3 -> 0.0015
          DECIMAL(12,2) -> $1,200.50 -> 1200.50
          DECIMAL(12,2) -> (4.25) -> -4.25
          DECIMAL(12,2) -> ($123.00) -> -123.00
          DECIMAL(12,2) -> $ (1,000.00) -> -1000.00
          DECIMAL(12,2) -> -\u00A35 -> -5.00
          DECIMAL(12,2) -> $-.5 -> -0.50
          DECIMAL(12,2) -> 1.250,00 \u20AC -> 1250.00
          DECIMAL(12,2) -> -1\u00A0250,5\u00A0\u20AC -> -1250.50
          DECIMAL(12,2) -> R$ 7,50 -> 7.50
          DECIMAL(12,2) -> 7,50- EUR -> -7.50
          DECIMAL(12,2) -> CHF 1'200.00 -> 1200.00
          DECIMAL(12,2) -> $ - -> 0.00
          INT -> \u00A51,200 -> 1200
          DOUBLE -> -inf -> -Infinity
          DOUBLE -> nan -> NaN
          DATE -> 2024/3/15 -> 2024-03-15
          DATE -> 2024.03.05 -> 2024-03-05
          DATE -> 3.4.2024 -> 2024-04-03
          DATE -> 3/15/2024 -> 2024-03-15
          DATE -> 15-03-2024 -> 2024-03-15
          DATE -> 03/03/2024 -> 2024-03-03
          DATE -> 15 Mar 2024 -> 2024-03-15
          DATE -> 5-SEP-2024 -> 2024-09-05
          DATE -> March 5, 2024 -> 2024-03-05
          DATE -> 3/15/2024 0:00 -> 2024-03-15
          TIMESTAMP(3) -> 3/15/2024 9:05 PM -> 2024-03-15T21:05
          TIMESTAMP(3) -> 3/15/2024, 12:05:07\u202FAM -> 2024-03-15T00:05:07
          TIMESTAMP(3) -> 15.03.2024 10:00:00,25 -> 2024-03-15T10:00:00.250
          TIMESTAMP(3) -> 2024/03/15 10:00:00 +0200 -> 2024-03-15T08:00
          TIME -> 9:05 pm -> 21:05
          BOOLEAN -> \u00A0Yes -> true
          """)
  void spellingsWithOneMeaningNeedNoOption(String type, String cell, String value) {
    assertThat(new Csv(folder, "id INT, v " + type).read("id,v\n1,\"" + cell + "\"\n"))
        .containsExactly("1|" + value);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " -> ",
      textBlock =
          """
          INT -> 1,5 -> whole number
          INT -> 1,23,4 -> not a number
          DOUBLE -> 1,234.5,6 -> not a number
          DOUBLE -> (-12) -> not a number
          DOUBLE -> (12 -> not a number
          DOUBLE -> $5 \u20AC -> not a number
          DOUBLE -> $5k -> not a number
          DOUBLE -> 50\u00A2 -> not a number
          DOUBLE -> 12 KGS. -> not a number
          DOUBLE -> ABC12 -> not a number
          DOUBLE -> 12% -> not a number
          DOUBLE -> none -> csv.null-literal
          DATE -> 30/02/2024 -> not a real date
          DATE -> 3/15/24 -> csv.date-format
          DATE -> 15 Mars 2024 -> csv.date-format
          DATE -> 45366 -> csv.epoch-unit
          TIMESTAMP(3) -> 3/15/2024 13:00 PM -> csv.timestamp-format
          """)
  void anythingElseIsABadValue(String type, String cell, String hint) {
    assertThat(new Csv(folder, "id INT, v " + type).error("id,v\n1,\"" + cell + "\"\n"))
        .contains("BAD_VALUE", "line 2", "column 'v'", cell, hint);
  }

  @Test
  void theFirstValueThatShowsAConventionSettlesItForTheFileWhateverIsRead() {
    String text = "a;b;c;d\n1.234;1;03/04/2024;\n2;2,5;01/02/2024;25/04/2024 10:00\n";
    assertThat(new Csv(folder, "a DOUBLE, b DOUBLE, c DATE, d TIMESTAMP(0)").only(0, 2).read(text))
        .containsExactly("1234.0|2024-04-03", "2.0|2024-02-01");
  }

  @Test
  void aLaterValueAgainstTheConventionIsBad() {
    String text = "n;d\n1,5;25/04/2024\n2.5;04/26/2024\n";
    assertThat(new Csv(folder, "n DOUBLE, d DATE").only(0).error(text))
        .contains("line 3", "decimal mark is ','");
    assertThat(new Csv(folder, "n DOUBLE, d DATE").only(1).error(text))
        .contains("line 3", "day first");
    assertThat(new Csv(folder, "n DOUBLE, d DATE", "scan.on-error", "null").read(text))
        .containsExactly("1.5|2024-04-25", "null|null");
  }

  @Test
  void aBadValueInAnIntegerColumnSettlesNothing() {
    assertThat(
            new Csv(folder, "n INT, x DOUBLE", "scan.on-error", "null").read("n,x\n\"1,5\",2.25\n"))
        .containsExactly("null|2.25");
  }

  @ParameterizedTest
  @ValueSource(strings = {"fail", "null", "skip"})
  void whatNoValueSettlesFailsInEveryMode(String mode) {
    assertThat(new Csv(folder, "s STRING, n DOUBLE", "scan.on-error", mode).error("s;n\na;1.234\n"))
        .contains("line 2", "'n'", "csv.decimal-separator");
    assertThat(
            new Csv(folder, "s STRING, d DATE", "scan.on-error", mode).error("s;d\na;03/04/2024\n"))
        .contains("line 2", "'d'", "csv.date-format");
  }

  @Test
  void aConventionIsLookedForOnlyInTheFirst16MiB() {
    String filler = ("x".repeat(1 << 20) + ",\n").repeat(16);
    assertThat(
            new Csv(folder, "s STRING, d DATE")
                .only(1)
                .error("s,d\na,03/04/2024\n" + filler + "b,25/04/2024\n"))
        .contains("csv.date-format");
  }

  @Test
  void optionsSettleWhatTheFileDoesNot() {
    Csv table =
        new Csv(
                folder,
                "n DOUBLE, d DATE, t TIMESTAMP_LTZ(3)",
                "csv.decimal-separator",
                ",",
                "csv.date-format",
                "dd/MM/yy",
                "csv.timestamp-format",
                "yyyyMMdd HHmm[XXX]")
            .in("Europe/Berlin");
    assertThat(table.read("1.234;3/4/24;20240315 1000\n1,234;03/04/24;20240315 1000Z\n"))
        .containsExactly("1234.0|2024-04-03|2024-03-15T09:00", "1.234|2024-04-03|2024-03-15T10:00");
    assertThat(table.error("1;30/02/24;\n")).contains("csv.date-format");
    assertThat(
            new Csv(folder, "t TIMESTAMP(0)", "csv.timestamp-format", "yyyy-MM-dd hh:mm")
                .error("2024-03-15 10:00\n"))
        .contains("HH");
    assertThat(new Csv(folder, "t TIMESTAMP(0)", "csv.epoch-unit", "seconds").read("60\n"))
        .containsExactly("1970-01-01T00:01");
  }

  @Test
  void onlyAnUnquotedCellIsTheNullLiteral() {
    assertThat(
            new Csv(folder, "s STRING, n INT", "csv.null-literal", "NA")
                .read("NA,NA\n\"NA\", NA\n\"\",\"\"\n , \n"))
        .containsExactly("null|null", "NA|null", "|null", " |null");
  }

  @Test
  void onlyTheSinksOwnFormOfAFormulaIsUndone() {
    String text = "s\n\"'=1\"\n'=1\n\"'a\"\n\"''-1\"\n";
    assertThat(new Csv(folder, "s STRING").read(text)).containsExactly("=1", "'=1", "'a", "'-1");
    assertThat(new Csv(folder, "s STRING", "csv.escape-formulas", "false").read(text))
        .startsWith("'=1");
  }

  @Test
  void nestedCellsHoldElements() {
    String columns = "a ARRAY<INT>, r ROW<x INT, y STRING>, m MAP<STRING, INT>";
    assertThat(new Csv(folder, columns).read("1;;3,7;b,k;1;l;2\n[],;,[]\n"))
        .containsExactly("[1, null, 3]|[7, b]|{k=1, l=2}", "[]|[null, null]|{}");
    assertThat(
            new Csv(folder, columns, "csv.array-element-delimiter", "/", "scan.on-error", "null")
                .read("1/x,7/b/c,k\n"))
        .containsExactly("[1, null]|null|null");
  }
}
