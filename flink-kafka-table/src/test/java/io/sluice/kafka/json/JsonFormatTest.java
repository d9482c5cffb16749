package io.sluice.kafka.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.core.filter.Column;
import io.sluice.core.filter.Filter;
import io.sluice.core.scan.OnError;
import io.sluice.core.scan.ScanPlan;
import io.sluice.kafka.format.RecordEncoder;
import io.sluice.testing.RandomData;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.types.logical.RowType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonFormatTest {
  private static final String COLUMNS =
      "a INT, s STRING, r ROW<x INT, y STRING>, m MAP<STRING, INT>";

  /** One reader for all cases, since no record may harm the next. */
  private static final JsonFixture JSON = JsonFixture.of(COLUMNS, OnError.FAIL);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {}                                       | [null, null, null, null]
          { "s" : "x" , "a" : "12" }               | [12, x, null, null]
          {"A":1,"aa":2,"\\u0061":3}               | [3, null, null, null]
          {"a":"bad","a":1,"s":"x","s":null}       | [1, null, null, null]
          {"r":{"x":"bad","y":"gone"},"r":{"x":2}} | [null, null, [2, null], null]
          {"m":{"b":"bad","a":1,"b":2}}            | [null, null, null, {a=1, b=2}]
          {"s":{"k": [1.50, "}"]}}                 | [null, {"k": [1.50, "}"]}, null, null]
          {"s":1.50E+2}                            | [null, 1.50E+2, null, null]
          {"s":false}                              | [null, false, null, null]
          {"s":"caf\\u00e9 \\ud83d\\udeb2 \\"é\\""}| [null, café 🚲 "é", null, null]
          {"other":{"a":5,"r":{"x":6}}}            | [null, null, null, null]
          [{"a":1},{"s":"x"}]                      | [1, null, null, null]; [null, x, null, null]
          []                                       | ''
          """)
  void reads(String record, String rows) throws IOException {
    assertThat(JSON.read(record)).isEqualTo(rows);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        " ",
        "null",
        "12",
        "\"text\"",
        "{",
        "{\"a\":1",
        "{\"a\":1,}",
        "{\"a\":1 \"s\":2}",
        "{a:1}",
        "{'a':1}",
        "{\"a\":01}",
        "{\"z\":01,\"s\":\"long enough\"}",
        "{\"z\":1.,\"s\":\"long enough\"}",
        "{\"z\":1.2.3,\"s\":\"long enough\"}",
        "{\"a\":+1}",
        "{\"a\":nan}",
        "{\"a\":NaNa}",
        "{\"z\":-Inf}",
        "{\"a\":1}x",
        "{\"a\":1},{}",
        "{\"a\":1}\n2",
        "{\"a\":1}\n{\"a\":2}\n{\"a\":",
        "{}\n[{}",
        "[[{}]]",
        "{\"z\":\"cut",
        "{\"z\":\"a\tb\"}",
        "{\"z\":\"\\q\"}",
        "{\"z\":[1,]}",
        "{\"z\":[1}}",
        "{\"z\":tru}",
        "{/**/}",
        "[{\"a\":1},2]",
        "[{\"a\":1},{\"a\":",
        "[{}]]",
        "{\"r\":{\"x\":1"
      })
  void findsBrokenRecordsAlsoInUnreadFields(String record) throws IOException {
    assertThat(JSON.read(record)).startsWith("broken: ").doesNotContain("Feature", "; [");
    assertThat(JSON.read("{\"a\":1}")).isEqualTo("[1, null, null, null]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"a":1.5}           | column 'a' is INT but got "1.5"
          {"a":true}          | column 'a' is INT but got "true"
          {"a":[1]}           | column 'a' is INT but got "[1]"
          {"r":7}             | it is not a JSON object
          {"r":{"x":"many"}}  | column 'r.x' is INT but got "many"
          {"m":{"k":{}}}      | column 'm[]' is INT
          {"s":"\\ud83d"}     | half of a surrogate pair
          """)
  void namesTheColumnAndTheValue(String record, String message) throws IOException {
    assertThat(JSON.read(record)).contains(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"a":1,"s":"x","z":"padding"}     | [1, x, null, null]
          {"a":1,"s": "x","z":"padding"}    | [1, x, null, null]
          {"a":1,"s":-2,"z":"padding"}      | [1, -2, null, null]
          {"a":1,"S":"x","z":"padding"}     | [1, null, null, null]
          {"a":1,"s":truer,"z":"padding"}   | broken
          {"a":1,"s":01,"z":"padding"}      | broken
          {"a":1,"s":"x""z":"padding"}      | broken
          {,"a":1,"s":"x","z":"padding"}    | broken
          {"a":1"s":"x","z":"padding"}      | broken
          {"a":-7,"s":-0.5,"z":-1}          | [-7, -0.5,
          {"a":-,"s":"x","z":"padding"}     | broken
          {"a":-07,"s":"x","z":"padding"}   | broken
          {"a":1,"s":"x","z":1.}            | broken
          {"a":1,"s":"x","z":10}}           | broken
          {"a":1,"s":"x","z":10             | broken
          {"a":1,"s":"Zürich 北京","z":10}  | [1, Zürich 北京,
          """)
  void whatTheLastRecordLookedLikeChangesNothing(String record, String row) throws IOException {
    JSON.read("{\"z\":0,\"a\":1,\"s\":\"x\"}");
    JSON.read("{\"a\":1,\"s\":\"x\",\"z\":0}");
    assertThat(JSON.read(record)).startsWith(row);
  }

  @Test
  void passesOverRegistryFramesAndByteOrderMarks() throws IOException {
    assertThat(JSON.read("\0\0\0\0{{\"a\":1}")).startsWith("[1,");
    assertThat(JSON.read("\uFEFF{\"a\":2}")).startsWith("[2,");
  }

  @Test
  void bytesThatAreNotUtf8NeverReachAString() throws IOException {
    for (String hex : List.of("ff", "c080", "eda080", "e282", "5c6ec080", "eda0bd5c7564653030")) {
      byte[] record = HexFormat.of().parseHex("7b2273223a22" + hex + "227d");
      assertThat(JSON.read(record)).singleElement().asString().containsPattern("broken|UTF-8");
    }
  }

  @Test
  void escapesAreUndoneInAnyMixWithText() throws IOException {
    List<List<String>> pieces =
        List.of(
            List.of("\\\"", "\""),
            List.of("\\\\", "\\"),
            List.of("\\n", "\n"),
            List.of("\\u00e9", "é"),
            List.of("\\ud83d\\ude00".repeat(20), "😀".repeat(20)),
            List.of("東", "東"),
            List.of("u", "u"),
            List.of("a longer run", "a longer run"));
    Random random = new Random(1);
    for (int i = 0; i < 300; i++) {
      StringBuilder written = new StringBuilder();
      StringBuilder meant = new StringBuilder();
      for (int piece : random.ints(1 + i % 9, 0, pieces.size()).toArray()) {
        written.append(pieces.get(piece).get(0));
        meant.append(pieces.get(piece).get(1));
      }
      assertThat(JSON.read("{\"other\":\"%1$s\",\"s\":\"%1$s\",\"a\":1}".formatted(written)))
          .startsWith("[1, " + meant + ",");
    }
  }

  @Test
  void refusesDeepNesting() throws IOException {
    assertThat(JSON.read("{\"z\":" + "[".repeat(100_000))).contains("nesting depth");
  }

  @Test
  void refusesAnArrayThatWouldFillTheHeap() throws IOException {
    String fields =
        IntStream.range(0, 300).mapToObj(i -> "f" + i + " INT").collect(Collectors.joining(", "));
    JsonFixture json = JsonFixture.of("a ARRAY<ROW<" + fields + ">>", OnError.FAIL);

    assertThat(json.read("{\"a\":[" + "{},".repeat(300_000) + "{}]}")).contains("at most 32 MiB");
    assertThat(json.read("{\"a\":[]}")).isEqualTo("[[]]");
  }

  @Test
  void everNewNamesAreReadPast() throws IOException {
    for (int i = 0; i < 3000; i++) {
      assertThat(JSON.read("{\"k%d\":0,\"a\":%d,\"j%d\":0}".formatted(i, i, i)))
          .startsWith("[" + i + ",");
    }
  }

  @Test
  void underNullABadValueIsNullAtItsOwnDepthUnlessThatIsNotNull() throws IOException {
    String columns = "a ARRAY<INT>, r ROW<x INT, y INT NOT NULL>";
    JsonFixture all = JsonFixture.of(columns, OnError.NULL);
    JsonFixture first =
        new JsonFixture(
            ScanPlan.of(RandomData.columns(columns)).project(new int[] {0}), OnError.NULL);

    assertThat(all.read("{\"a\":[1,\"x\",3],\"r\":{\"x\":[],\"y\":2}}"))
        .isEqualTo("[[1, null, 3], [null, 2]]");
    assertThat(first.read("{\"a\":[],\"r\":{\"y\":\"x\"}}")).contains("column 'r.y'");
    assertThat(first.read("{\"a\":[],\"r\":{}}")).contains("column 'r.y'", "got NULL");
    assertThat(first.read("{\"a\":[]}")).isEqualTo("[[]]");
  }

  @Test
  void aFilterIsTestedBeforeTheRestIsConverted() throws IOException {
    Filter small = new Filter.Compare(Column.Physical.of(0), Filter.Operator.LT, BigDecimal.TEN);
    JsonFixture json =
        new JsonFixture(ScanPlan.of(RandomData.columns(COLUMNS)).withFilter(small), OnError.FAIL);

    assertThat(json.read("{\"r\":{\"x\":\"bad\"},\"a\":10}")).isEqualTo("filtered");
    assertThat(json.read("{\"a\":10,\"r\":")).startsWith("broken");
    assertThat(json.read("{\"a\":\"bad\"}")).contains("column 'a'");
    assertThat(json.read("{\"m\":5,\"a\":9}")).contains("column 'm'");
    assertThat(json.read("{\"r\":{\"x\":1},\"m\":null,\"s\":\"\\n\",\"a\":9}"))
        .isEqualTo("[9, \n, [1, null], null]");
  }

  @Test
  void failOnMissingField() throws IOException {
    JsonFixture json =
        JsonFixture.of("a INT, b INT", OnError.FAIL, "fail-on-missing-field", "true");
    assertThat(json.read("{\"a\":1,\"b\":null}")).isEqualTo("[1, null]");
    assertThat(json.read("{\"a\":1}")).contains("column 'b'", "missing");
  }

  @Test
  void writingObeysItsOptions() throws IOException {
    RowType type = RandomData.columns("n INT, m MAP<STRING, INT>, d DECIMAL(6, 2), t TIME(3)");
    RowData row =
        GenericRowData.of(
            null,
            new GenericMapData(Collections.singletonMap(null, 1)),
            DecimalData.fromUnscaledLong(10000, 6, 2),
            1250);
    String rest = "\"d\":100.00,\"t\":\"00:00:01.25\"}";

    assertThat(write(type, row, "map-null-key.mode", "literal", "map-null-key.literal", "?"))
        .isEqualTo("{\"n\":null,\"m\":{\"?\":1}," + rest);
    assertThat(write(type, row, "map-null-key.mode", "DROP", "encode.ignore-null-fields", "true"))
        .isEqualTo("{\"m\":{}," + rest);
    assertThatThrownBy(() -> write(type, row)).hasMessageContaining("json.map-null-key.mode");
  }

  @Test
  void recordsOfAnyLengthAreWrittenWhole() throws IOException {
    String longName = "n".repeat(300);
    RowType type = RandomData.columns("s STRING, d DATE, " + longName + " DOUBLE, z STRING");
    RecordEncoder encoder = JsonFixture.format().encoder(type, new int[] {0, 1, 2, 3});
    for (int length = 0; length < 8_400; length += length < 300 || length > 7_300 ? 1 : 500) {
      String text = "x".repeat(length);
      StringData last = StringData.fromString(length % 2 == 0 ? "é" : "\"");
      RowData row = GenericRowData.of(StringData.fromString(text), 1, 0.1 + 0.2, last);
      assertThat(new String(encoder.encode(row, "t"), UTF_8))
          .isEqualTo(
              "{\"s\":\"%s\",\"d\":\"1970-01-02\",\"%s\":0.30000000000000004,\"z\":\"%s\"}",
              text, longName, length % 2 == 0 ? "é" : "\\\"");
    }
  }

  private static String write(RowType type, RowData row, String... options) throws IOException {
    return new String(
        JsonFixture.format(options).encoder(type, new int[] {0, 1, 2, 3}).encode(row, "t"), UTF_8);
  }
}
