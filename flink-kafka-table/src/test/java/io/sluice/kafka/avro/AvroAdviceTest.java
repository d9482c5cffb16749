package io.sluice.kafka.avro;

import static io.sluice.kafka.avro.Codec.binary;
import static io.sluice.kafka.avro.Codec.record;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.kafka.registry.StandInRegistry;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whoever does what an error of Avro or of the registry says gets the right value. */
class AvroAdviceTest {
  private static final String SCHEMA = record("R", "v:'int'");
  private static final byte[] PLAIN = {14};
  private static final byte[] FRAMED = {0, 0, 0, 0, 1, 14};
  private static final RowData ROW = GenericRowData.of(7);

  @AutoClose private static final StandInRegistry OPEN = withSchema();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          'long'   | 9007199254740993 | DOUBLE    | declare BIGINT              | BIGINT | 9007199254740993
          'long'   | 3000000000       | INT       | BIGINT if it is whole       | BIGINT | 3000000000
          'double' | 1.23456789012    | FLOAT     | declare DOUBLE              | DOUBLE | 1.23456789012
          'bytes'  | 'ÿ'              | STRING    | declare the column as BYTES | BYTES  | ff
          'bytes'  | 'ÿ'              | INT       | change the column's type    | BYTES  | ff
          'int'    | 19797            | TIMESTAMP | declare the column as DATE  | DATE   | 19797
          'long'   | 19797            | TIMESTAMP | declare the column as DATE  | DATE   | 19797
          """)
  void aValue(
      String type, String value, String column, String advice, String mended, String expected) {
    String schema = record("R", "v:" + type);
    byte[] bytes = binary(schema, "{'v':" + value + "}");

    assertThat(Codec.of("v " + column, "schema", schema).show(bytes)).contains(advice);
    assertThat(Codec.of("v " + mended, "schema", schema).show(bytes))
        .isEqualTo("[" + expected + "]");
  }

  @Test
  void aNumberWithoutAUnit() {
    String schema = record("R", "v:'long'");
    byte[] bytes = binary(schema, "{'v':1710496800000000001}");

    assertThat(Codec.of("v TIMESTAMP(9)", "schema", schema).show(bytes))
        .contains("set 'avro.epoch-unit'", "looks like nanos");
    assertThat(Codec.of("v TIMESTAMP(9)", "schema", schema, "epoch-unit", "nanos").show(bytes))
        .isEqualTo("[2024-03-15T10:00:00.000000001]");
  }

  @Test
  void theWrongFormatOrSchema() {
    Codec confluent = Codec.of("v INT", "url", OPEN.url());
    Codec derived = Codec.of("v INT");

    assertThat(confluent.show(PLAIN)).contains("needs the format 'avro'");
    assertThat(derived.show(PLAIN)).contains("give that as 'avro.schema'");
    assertThat(Codec.of("v INT", "schema", SCHEMA).show(PLAIN)).isEqualTo("[7]");
    assertThat(derived.show(FRAMED)).contains("needs 'avro-confluent'");
    assertThat(confluent.show(FRAMED)).isEqualTo("[7]");
  }

  @Test
  void aUrlThatIsNotTheRegistrys() {
    assertThatThrownBy(() -> Codec.of("v INT", "url", OPEN.url() + "/ui").show(FRAMED))
        .hasMessageContaining("'avro-confluent.url' is the root");
    assertThatThrownBy(() -> Codec.of("v INT", "url", OPEN.url().replace("http://", "")))
        .hasMessageContaining("a URL such as http://");
    assertThat(Codec.of("v INT", "url", OPEN.url()).show(FRAMED)).isEqualTo("[7]");
  }

  @ParameterizedTest
  @CsvSource({"basic-auth.user-info, u:p, Basic dTpw", "bearer-auth.token, t, Bearer t"})
  void aRefusedLogin(String option, String value, String header) {
    try (StandInRegistry registry = withSchema()) {
      registry.requireAuthorization(header);
      String url = registry.url();

      assertThatThrownBy(() -> Codec.of("v INT", "url", url).show(FRAMED))
          .hasMessageContaining("'avro-confluent." + option + "'");
      assertThatThrownBy(
              () ->
                  Codec.of(
                      "v INT", "url", url, "basic-auth.user-info", "u:p", "bearer-auth.token", "t"))
          .hasMessageContaining("Set either");
      assertThat(Codec.of("v INT", "url", url, option, value).show(FRAMED)).isEqualTo("[7]");
    }
  }

  @Test
  void aSchemaThatTheSubjectRefuses() {
    String other = record("R", "v:'long'");
    OPEN.refuseNextSchema();

    assertThatThrownBy(() -> Codec.of("v INT", "url", OPEN.url(), "schema", other).write(ROW))
        .hasMessageContaining("auto-register' to false and leave out 'avro-confluent.schema'");
    assertThat(Codec.of("v INT", "url", OPEN.url(), "auto-register", "false").write(ROW))
        .isEqualTo(FRAMED);
  }

  private static StandInRegistry withSchema() {
    StandInRegistry registry = new StandInRegistry();
    registry.add("topic-value", SCHEMA);
    return registry;
  }
}
