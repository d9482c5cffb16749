package io.sluice.kafka.json;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.core.scan.OnError;
import java.io.IOException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whoever does what a bad value's message says gets the right value. */
class JsonAdviceTest {

  /** A column is a type, perhaps with an epoch unit after a slash. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          3000000000          | INT           | BIGINT if it is whole           | BIGINT        | 3000000000
          1.5                 | INT           | else DOUBLE                     | DOUBLE        | 1.5
          1.5                 | INT           | a DECIMAL with its places       | DECIMAL(2, 1) | 1.5
          9223372036854775808 | BIGINT        | a DECIMAL with room             | DECIMAL(19, 0) | 9223372036854775808
          12345.6             | DECIMAL(4, 1) | a wider DECIMAL                 | DECIMAL(6, 1) | 12345.6
          1e40                | DECIMAL(38, 0) | past 38 digits STRING          | STRING        | 1e40
          "2024-03-15 10:00"  | DATE          | declare the column as TIMESTAMP | TIMESTAMP     | 2024-03-15T10:00
          19797               | TIMESTAMP     | days, declare the column as DATE | DATE         | 19797
          19797.5             | DATE          | declare the column as DOUBLE    | DOUBLE        | 19797.5
          "19797"             | DATE/millis   | declare the column as INT       | INT           | 19797
          20240315            | DATE/seconds  | declare the column as STRING    | STRING        | 20240315
          1500                | TIMESTAMP     | near 1970, set 'json.epoch-unit' | TIMESTAMP/millis | 1970-01-01T00:00:01.500
          1710496800          | TIMESTAMP     | looks like seconds              | TIMESTAMP/seconds | 2024-03-15T10:00
          1710496800000       | TIMESTAMP     | looks like millis               | TIMESTAMP/millis  | 2024-03-15T10:00
          1710496800000000    | TIMESTAMP     | looks like micros               | TIMESTAMP/micros  | 2024-03-15T10:00
          1710496800000000000 | TIMESTAMP     | looks like nanos                | TIMESTAMP/nanos   | 2024-03-15T10:00
          1710460800000       | DATE          | looks like millis               | DATE/millis       | 19797
          1710496800000       | DATE/millis   | declare the column as TIMESTAMP | TIMESTAMP/millis  | 2024-03-15T10:00
          [2024,3,15,10,0,4,783] | TIMESTAMP  | 'json.epoch-unit' to millis or nanos | TIMESTAMP/millis | 2024-03-15T10:00:04.783
          [2024,3,15,10,0,4,783] | TIMESTAMP  | 'json.epoch-unit' to millis or nanos | TIMESTAMP/nanos  | 2024-03-15T10:00:04
          """)
  void aValue(String value, String column, String advice, String mended, String expected)
      throws IOException {
    assertThat(read(value, column)).startsWith("column 'v'").contains(advice);
    assertThat(read(value, mended)).isEqualTo("[" + expected + "]");
  }

  @Test
  void anArrayThatWouldFillTheHeap() throws IOException {
    String fields =
        IntStream.range(0, 300).mapToObj(i -> "f" + i + " INT").collect(Collectors.joining(", "));
    String array = "[" + "{},".repeat(20_000) + "{}]";

    assertThat(read(array, "ARRAY<ROW<" + fields + ">>")).contains("declare it as STRING");
    assertThat(read(array, "STRING")).isEqualTo("[" + array + "]");
  }

  private static String read(String value, String column) throws IOException {
    String[] parts = column.split("/");
    String[] options = parts.length == 1 ? new String[0] : new String[] {"epoch-unit", parts[1]};
    return JsonFixture.of("v " + parts[0], OnError.FAIL, options).read("{\"v\":" + value + "}");
  }
}
