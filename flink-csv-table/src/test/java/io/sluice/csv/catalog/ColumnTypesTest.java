package io.sluice.csv.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.csv.Csv;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Inference changes no value. A tilde stands for a line end. */
class ColumnTypesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiterString = " -> ",
      quoteCharacter = '`',
      textBlock =
          """
          k,v~a,"1,2"~b,"2,3"~c,4 -> STRING / a|1,2 / b|2,3 / c|4
          k,v~a,"101,102"~b,"103,104,105"~c,106 -> STRING / a|101,102 / b|103,104,105 / c|106
          k,v~1.5,"101,102"~2,"205,310" -> STRING / 1.5|101,102 / 2.0|205,310
          k|v~a|101,102 -> STRING / a|101,102
          v~"1,2"~"3,4" -> STRING / 1,2 / 3,4
          k,v~a,"101,102"~b,"1,250" -> BIGINT / a|101102 / b|1250
          k,v~a,"101,102"~b,"250,000" -> BIGINT / a|101102 / b|250000
          k,v~a,"101,102.5" -> DOUBLE / a|101102.5
          k,v~a,"1,2"~b,"3,05" -> DOUBLE / a|1.2 / b|3.05
          k,v~"1.234,5","1,2" -> DOUBLE / 1234.5|1.2
          k;v~a;1,2~b;101,102 -> DOUBLE / a|1.2 / b|101.102
          k|v~a|1,2 -> DOUBLE / a|1.2
          k,v~a,="10115"~b,="20095" -> STRING / a|10115 / b|20095
          k,v~a,"=""007""\" -> STRING / a|007
          k,v~a,1~b,NaN~c,-inf -> DOUBLE / a|1.0 / b|NaN / c|-Infinity
          k,v~a,Ada~b,Nan -> STRING / a|Ada / b|Nan
          k,v~a,$5~b,$6 -> STRING / a|$5 / b|$6
          k,v~a,10:00:00.25~b,11:00:00 -> TIME(3) / a|10:00:00.250 / b|11:00
          """)
  void aColumnIsTypedOnlyIfThatKeepsItsValues(String text, String end) throws Exception {
    assertThat(new CatalogFolder(folder).read(text.replace('~', '\n') + "\n")).endsWith("v " + end);
  }

  @ParameterizedTest
  @ValueSource(strings = {"NA", "na", "N/A", "n/a", "#N/A", "#n/a", "NULL", "Null", "\\N", "\\n"})
  void aWordForAMissingValueIsNullExceptAmongWords(String word) throws Exception {
    for (String cell : new String[] {word, '"' + word + '"'}) {
      assertThat(
              new CatalogFolder(folder)
                  .read(
                      "n,x,d,b,s,only\n?,?,?,?,?,?\n9,1.5,2024-03-15,true,DE,?\n"
                          .replace("?", cell)))
          .isEqualTo(
              "n BIGINT, x DOUBLE, d DATE, b BOOLEAN, s STRING, only STRING / null|null|null|null|?|? / 9|1.5|2024-03-15|true|DE|?"
                  .replace("?", word));
    }
  }

  @Test
  void theDecimalSeparatorSaysThatListsAreNumbers() throws Exception {
    assertThat(new CatalogFolder(folder, "csv.decimal-separator", ",").read("k,v\na,\"1,2\"\n"))
        .endsWith("a|1.2");
    assertThat(new CatalogFolder(folder, "csv.decimal-separator", ".").read("k,v\na,\"101,102\"\n"))
        .endsWith("a|101102");
  }

  @Test
  void eachFileOfAFolderKeepsItsConventionsAndItsRowsMustBeWhole() throws Exception {
    Csv.save(folder.resolve("t/a.csv"), "n,d\n1.5,NA\n\"1,234\",04/25/2024\n2,03/04/2024\n");
    Csv.save(folder.resolve("t/b.csv"), "n;d;note\n1,5;25/04/2024;x\n1.234;03/04/2024;y\n3\n");
    assertThat(new CatalogFolder(folder, "scan.on-error", "skip").rows("t"))
        .containsExactly(
            "1.5|null|null",
            "1234.0|2024-04-25|null",
            "2.0|2024-03-04|null",
            "1.5|2024-04-25|x",
            "1234.0|2024-04-03|y");
    assertThat(new CatalogFolder(folder, "csv.allow-missing-columns", "true").rows("t"))
        .endsWith("3.0|null|null");
  }
}
