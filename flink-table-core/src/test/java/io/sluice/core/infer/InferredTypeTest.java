package io.sluice.core.infer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InferredTypeTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1; -2 ;0                                   | BIGINT
          9223372036854775807;-9223372036854775808   | BIGINT
          1;9223372036854775808                      | STRING
          4000000000000000000000001                  | STRING
          120;007                                    | STRING
          00.5                                       | STRING
          +4930123                                   | STRING
          12E3                                       | STRING
          1.                                         | STRING
          3;2.25;.5;1.5E10;1e-5;0.0                  | DOUBLE
          0.30000000000000004                        | DOUBLE
          9007199254740993;0.5                       | DECIMAL(38, 1)
          1234567890.123456789012                    | DECIMAL(38, 12)
          0.12345678901234567890123;1.0E20           | STRING
          1.0E999;1.0E99999999999                    | STRING
          true;FALSE                                 | BOOLEAN
          yes;no                                     | STRING
          true;1                                     | STRING
          2024-03-15                                 | DATE
          2024-02-30                                 | STRING
          2024-03-15;2024-03-15 10:00                | TIMESTAMP(3)
          2024-03-15T10:00:00.1234                   | TIMESTAMP(6)
          2024-03-15T10:00:00.1234567891             | STRING
          2024-03-15T10:00:00Z;2024-03-15 10:00+0200 | TIMESTAMP_LTZ(3)
          2024-03-15T10:00:00Z;2024-03-15 10:00      | STRING
          10:00:00                                   | TIME(0)
          10:00:00.5                                 | TIME(3)
          10:00:00.0001                              | STRING
          12:30                                      | STRING
          10:00:00;2024-03-15                        | STRING
          """)
  void cellsGetATypeThatKeepsThemInAnyOrder(String cells, String type) {
    List<String> values = new ArrayList<>(List.of(cells.split(";")));
    assertThat(infer(values)).isEqualTo(type);
    Collections.reverse(values);
    assertThat(infer(values)).isEqualTo(type);
  }

  @Test
  void printedDoublesAreDoubles() {
    Random random = new Random(1);
    List<String> values =
        IntStream.range(0, 20_000)
            .mapToObj(i -> Double.toString(random.nextGaussian() * Math.pow(10, i % 12 - 6)))
            .toList();
    assertThat(infer(values)).isEqualTo("DOUBLE");
  }

  @Test
  void nestedValuesWidenAndMixedOnesAreStrings() {
    InferredType record = new InferredType();
    record.field("nothing");
    record.field("zip").addString("123".getBytes(UTF_8), 0, 3);
    record.field("sizes").addArray().addNumber("1");
    record.field("sizes").addArray().addNumber("1e3");
    record.field("mixed").addObject();
    record.field("mixed").addBoolean();
    record.field("empty").addObject();
    record.field("box").addObject();
    record.field("box").field("open").addBoolean();
    record.field("byId").addObject();
    IntStream.rangeClosed(0, InferredType.MAX_NESTED_FIELDS)
        .forEach(id -> record.field("byId").field("id" + id).addBoolean());
    assertThat(record.fields().stream().map(f -> f.getName() + " " + f.getDataType()))
        .containsExactly(
            "nothing STRING",
            "zip STRING",
            "sizes ARRAY<DOUBLE>",
            "mixed STRING",
            "empty STRING",
            "box ROW<`open` BOOLEAN>",
            "byId MAP<STRING, STRING>");
  }

  private static String infer(List<String> cells) {
    InferredType type = new InferredType();
    cells.forEach(cell -> type.addCell(cell.getBytes(UTF_8), 0, cell.length()));
    return type.type().toString();
  }
}
