package io.sluice.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import io.sluice.core.scan.BadRecordException;
import io.sluice.testing.RandomData;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Bad records in each mode, and the faults and limits that end a scan in all of them. */
class BadInputTest {
  private static final String STOCK = "id INT NOT NULL, item STRING, qty INT";
  private static final String MIXED =
      "id,item,qty\n1,pen,5\n2,\"two\nlines\",many\nx,ink,7\n4,short\n5,\"a\"b,8\n6,mat,9\n";

  @TempDir Path folder;

  @Test
  void failNamesThePlaceTheColumnAndTheValueButOnlyOfAColumnThatIsRead() {
    assertThat(new Csv(folder, STOCK).error(MIXED))
        .contains("input.csv, line 3", "'qty'", "many", "scan.on-error");
    assertThat(new Csv(folder, STOCK).only(1).error(MIXED)).contains("BROKEN_RECORD", "line 6");
  }

  @Test
  void nullKeepsARowUnlessItsNotNullColumnIsBad() {
    assertThat(new Csv(folder, STOCK, "scan.on-error", "null").only(2).withLines().read(MIXED))
        .containsExactly("5|2", "null|3", "9|8");
    assertThat(new Csv(folder, STOCK, "csv.ignore-parse-errors", "true").read(MIXED)).hasSize(3);
  }

  @Test
  void skipChecksColumnsThatAreNotRead() {
    assertThat(new Csv(folder, STOCK, "scan.on-error", "skip").only(1).read(MIXED))
        .containsExactly("pen", "mat");
  }

  @Test
  void deadLettersHoldEachBadRecordAsItWasWithItsPlaceAndReason() throws IOException {
    Csv table =
        new Csv(
            folder,
            STOCK,
            "scan.on-error",
            "dead-letter",
            "scan.dead-letter.path",
            folder.resolve("bad").toString());
    assertThat(table.only(1).read(MIXED)).containsExactly("pen", "mat");

    List<Map<String, String>> letters = new ArrayList<>();
    for (String line : Files.readAllLines(folder.resolve("bad").toFile().listFiles()[0].toPath())) {
      Map<String, String> letter = new HashMap<>();
      try (JsonParser json = new JsonFactory().createParser(line)) {
        json.nextToken();
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
          json.nextToken();
          letter.put(name, json.getText());
        }
      }
      letters.add(letter);
    }
    assertThat(letters)
        .extracting(letter -> letter.get("line") + ":" + letter.get("record"))
        .containsExactly("3:2,\"two\nlines\",many", "5:x,ink,7", "6:4,short", "7:5,\"a\"b,8");
    assertThat(letters.get(0).get("reason")).contains("qty", "many");
    assertThat(letters.get(0).get("file")).endsWith("input.csv");
    assertThat(table.readPath(folder))
        .as("dead letters within the table's folder are not rows")
        .hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"fail", "null", "skip"})
  void anUnclosedQuoteFailsInEveryMode(String mode) {
    Csv table = new Csv(folder, STOCK, "scan.on-error", mode);
    assertThat(table.error("1,pen,5\n2,\"ink,7\n3,mat,8\n"))
        .contains("UNCLOSED_QUOTE", "input.csv, line 2");
    assertThat(table.error("1,pen,5\n2,\"ink,7\n3,mat,8\n4,\"cup\",9\n"))
        .contains("UNCLOSED_QUOTE", "line 2");
  }

  @Test
  void aWrongCharsetFailsEvenWhereTheCellIsNotRead() {
    String text = "1,pen,5\n".repeat(10_000) + "2,cr\u00E8me,7\n";
    byte[] latin = text.getBytes(ISO_8859_1);
    assertThat(new Csv(folder, STOCK, "scan.on-error", "null").only(0).error(latin))
        .contains("input.csv, line 10001", "csv.charset");
    assertThat(new Csv(folder, STOCK, "csv.charset", "US-ASCII").error(latin))
        .contains("input.csv", "csv.charset");
    assertThat(new Csv(folder, STOCK).error(text.getBytes(StandardCharsets.UTF_16LE)))
        .contains("UTF-16", "csv.charset");
    assertThat(new Csv(folder, STOCK, "csv.charset", "windows-1252").read(latin))
        .endsWith("2|cr\u00E8me|7");
  }

  @Test
  void aRecordMayBeAsLongAsTheLimitAndNoLonger() {
    Csv table = new Csv(folder, STOCK, "scan.on-error", "skip").only(0, 2);
    String longest = "2," + "x".repeat((16 << 20) - 4) + ",7";
    assertThat(table.read("1,pen,5\n" + longest + "\r\n3,mat,8\n"))
        .containsExactly("1|5", "2|7", "3|8");
    assertThat(table.error("1,pen,5\n" + longest + "7\n"))
        .contains("input.csv, line 2", "16 mb", "csv.max-record-size");
    assertThat(
            new Csv(folder, STOCK, "csv.max-record-size", "1 kb")
                .error("1,pen,5\n2,\"ink,7\n" + "3,mat,8\n".repeat(100_000)))
        .contains("line 2", "quote");
  }

  @Test
  void tooManyCellsOrDigitsAreRefused() {
    assertThat(new Csv(folder, STOCK).error("1,pen,5\n" + "1,".repeat(100_000)))
        .contains("line 2", "65536 cells");
    assertThat(new Csv(folder, STOCK).error("id,item,qty" + ",x".repeat(100_000)))
        .contains("65536 columns");
    assertThat(new Csv(folder, STOCK).error("1,pen," + "1".repeat(2000)))
        .contains("1000 characters");
  }

  @Test
  void aCutOffArchiveIsAnErrorThatNamesTheFile() throws IOException {
    for (String name : List.of("a.csv.gz", "a.csv.bz2", "a.csv.zst")) {
      Path file = Csv.save(folder.resolve(name), "1,pen,5\n".repeat(20_000));
      byte[] whole = Files.readAllBytes(file);
      assertThat(new Csv(folder, STOCK).readPath(file)).hasSize(20_000);
      Files.write(file, whole, StandardOpenOption.APPEND);
      assertThat(new Csv(folder, STOCK).readPath(file)).hasSize(40_000);
      Files.write(file, Arrays.copyOf(whole, whole.length - 5));
      assertThatThrownBy(() -> new Csv(folder, STOCK).readPath(file)).hasMessageContaining(name);
    }
  }

  @Test
  void randomTextGivesRowsOrAClearErrorAndNothingElse() {
    List<String> pieces =
        List.of(
            ",", ",", ";", "\n", "\r", "\"", " ", "1", "25", "2024", "0", ".", "/", "-", ":", "e",
            "T", "PM", "Mar", "'", "\\", "#", "[]", "\u00A0", "\u2212", "a", "sep=");
    List<String> types =
        List.of(
            "INT",
            "DOUBLE",
            "DECIMAL(5,2)",
            "DATE",
            "TIMESTAMP(3)",
            "TIME",
            "STRING",
            "BYTES",
            "ARRAY<DATE>",
            "ROW<x INT>",
            "MAP<INT, STRING>");
    for (int seed = 0; seed < 3000; seed++) {
      RandomData data = new RandomData(seed);
      String text =
          Stream.generate(() -> data.pick(pieces))
              .limit(data.random().nextInt(40))
              .collect(Collectors.joining());
      String columns =
          seed % 2 == 0
              ? "a " + data.pick(types)
              : "a " + data.pick(types) + ", b " + data.pick(types);
      Csv table =
          new Csv(
              folder,
              columns,
              "csv.ignore-parse-errors",
              "true",
              data.pick(List.of("csv.escape-character", "csv.null-literal")),
              "\\",
              "csv.header",
              data.pick(List.of("auto", "skip", "false")));
      Throwable error = catchThrowable(() -> table.read(text));
      if (error != null) {
        assertThat(error)
            .as("seed %d", seed)
            .isInstanceOf(BadRecordException.class)
            .hasMessageContaining("input.csv");
      }
    }
  }
}
