package io.sluice.kafka.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.core.filter.Column;
import io.sluice.core.filter.Filter;
import io.sluice.core.scan.OnError;
import io.sluice.core.scan.ScanPlan;
import io.sluice.testing.RandomData;
import java.io.IOException;
import java.math.BigDecimal;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.TimestampData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** JSON as Python, Jackson, Debezium and log shippers write it. */
class ProducersJsonTest {

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          DOUBLE           | NaN                              | [NaN, 1]
          FLOAT            | -Infinity                        | [-Infinity, 1]
          ARRAY<DOUBLE>    | [Infinity, NaN,-1]               | [[Infinity, NaN, -1.0], 1]
          STRING           | NaN                              | [NaN, 1]
          INT              | NaN                              | got "NaN"
          INT              | "N/A"                            | [null, 1]
          DATE             | " na "                           | [null, 1]
          DOUBLE           | "\\\\N"                          | [null, 1]
          ROW<x INT>       | "null"                           | [null, 1]
          ARRAY<BOOLEAN>   | ["#n/a","n"]                     | [[null, false], 1]
          STRING           | "NA"                             | [NA, 1]
          BYTES            | "NULL"                           | [3542cb, 1]
          INT NOT NULL     | "NA"                             | got NULL
          DATE             | -1807                            | [-1807, 1]
          DATE             | 6757.0                           | [6757, 1]
          DATE             | "240315"                         | has no unit
          DATE             | [1970,1,3]                       | [2, 1]
          DATE             | [1970,1,3,0,0]                   | [2, 1]
          DATE             | [1970,1,3,10,0]                  | it has a time of day
          DATE             | [2023,2,29]                      | got "[2023,2,29]"
          DATE             | [2024,3]                         | not a real date
          DATE             | []                               | not a real date
          TIME             | [0,1]                            | [60000, 1]
          TIME             | [0,0,4,783000000]                | [4783, 1]
          TIME             | [2024,3,15]                      | not a time of day
          TIMESTAMP(3)     | [2024,3,15]                      | [2024-03-15T00:00, 1]
          TIMESTAMP(3)     | [ 2024, 3, 15, 10, 0 ]           | [2024-03-15T10:00, 1]
          TIMESTAMP(9)     | [1969,12,31,23,59,59,7]          | [1969-12-31T23:59:59.000000007, 1]
          TIMESTAMP_LTZ(6) | [2024,3,15,10,0,4,783001000]     | [2024-03-15T10:00:04.783001, 1]
          TIMESTAMP(3)     | [2024,3,15,10]                   | not a real date
          TIMESTAMP(3)     | [2024,3,15,10,0.5]               | not a real date
          TIMESTAMP(3)     | [2024,3,15,10,-1]                | not a real date
          TIMESTAMP(3)     | [2024,3,15,10,0,0,0,0]           | not a real date
          TIMESTAMP(3)     | [2024,3,15,10,0,0,4294967296]    | not a real date
          TIMESTAMP(3)     | [999999999,3,15,10,0]            | not a real date
          ARRAY<DATE>      | [[1970,1,2],"1970-01-03",3]      | [[1, 2, 3], 1]
          """)
  void reads(String type, String value, String expected) throws IOException {
    JsonFixture json = JsonFixture.of("v " + type + ", n INT", OnError.FAIL);
    String record = "{\"unread\": NaN, \"v\": " + value + ", \"n\": 1, \"z\": -Infinity}";

    // The second time, the reader knows the order of the fields.
    assertThat(json.read(record)).contains(expected).isEqualTo(json.read(record));
  }

  @ParameterizedTest
  @CsvSource({
    "micros, 6757, [6757]",
    "seconds, 6757, [6757]",
    "seconds, 0, [0]",
    "seconds, 86400, [1]",
    "seconds, 1710460800, [19797]",
    "millis, 1710460800000, [19797]"
  })
  void aDateTakesDaysBesideMidnightsInTheGivenUnit(String unit, String value, String expected)
      throws IOException {
    JsonFixture json = JsonFixture.of("v DATE", OnError.FAIL, "epoch-unit", unit);
    assertThat(json.read("{\"v\":" + value + "}")).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'a':1}\n{'a':20}\n{'a':3,'r':{'x':4}}\n",
        "{'a':1}\r\n\r\n{'a':20}\r\n{'r':{'x':4},'a':3}",
        "{'a':1}{'a':20} {'a':3,'r':{'x':4}}",
        "{\n  'a': 1\n}\n[{'a':20},\n{'a':3,'r':{'x':4}}]",
        "[{'a':1}]\n[]\n[{'a':20}]\n{'a':3,'r':{'x':4}}"
      })
  void eachLineIsARow(String lines) throws IOException {
    ScanPlan plan = ScanPlan.of(RandomData.columns("a INT, r ROW<x INT>"));
    Filter small = new Filter.Compare(Column.Physical.of(0), Filter.Operator.LT, BigDecimal.TEN);
    String record = lines.replace('\'', '"');
    JsonFixture json = new JsonFixture(plan, OnError.FAIL);

    assertThat(json.read(record)).isEqualTo("[1, null]; [20, null]; [3, [4]]");
    assertThat(json.read("{\"a\":5}\n")).isEqualTo("[5, null]");
    assertThat(new JsonFixture(plan.withFilter(small), OnError.FAIL).read(record))
        .isEqualTo("[1, null]; filtered; [3, [4]]");
  }

  @Test
  void aBrokenRecordIsShownWithoutControlCharacters() throws IOException {
    JsonFixture json = JsonFixture.of("a INT", OnError.FAIL);

    assertThat(json.read("\"{\\\"a\\\":1}\"")).endsWith("array of them: \"{\\\"a\\\":1}\"");
    assertThat(json.read("{\33[2J")).endsWith(": {\\x1b[2J");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2024-03-15T10:00:00Z                 | 0   | 1970-01-01T00:00:00Z
          2024-03-15T10:00:00Z                 | 250 | 1970-01-01T00:00:00.25Z
          2024-03-15T10:00:00.123Z             | 0   | 1970-01-01T00:00:00.000Z
          2024-03-15T10:00:00.1Z               | 125 | 1970-01-01T00:00:00.125Z
          2024-03-15T10:00:00.123456-05:00     | 250 | 1970-01-01T00:00:00.250000+00:00
          2024-03-15 10:00:00,123 +0100        | 500 | 1970-01-01 00:00:00,500 +0000
          2024-03-15 10:00:00 UTC              | 0   | 1970-01-01 00:00:00 UTC
          2024-03-15T10:00+01:00[Europe/Paris] | 0   | 1970-01-01T00:00:00+00:00[UTC]
          """)
  void aTimeIsWrittenLikeItsExample(String example, long milli, String expected)
      throws IOException {
    byte[] record =
        JsonFixture.format("encode.time-example.v", example)
            .encoder(RandomData.columns("v TIMESTAMP_LTZ(6)"), new int[] {0})
            .encode(GenericRowData.of(TimestampData.fromEpochMillis(milli)), "t");

    assertThat(new String(record, UTF_8)).isEqualTo("{\"v\":\"" + expected + "\"}");
    assertThat(JsonFixture.of("v TIMESTAMP_LTZ(6)", OnError.FAIL).read(record))
        .singleElement()
        .hasToString("[" + TimestampData.fromEpochMillis(milli) + "]");
  }
}
