package io.sluice.kafka.avro;

import static io.sluice.kafka.avro.Codec.binary;
import static io.sluice.kafka.avro.Codec.record;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.core.scan.BadRecordException;
import io.sluice.core.scan.ScanPlan;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.types.logical.RowType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How Avro types meet columns. {@code long/timestamp-millis} stands for a logical type. */
class AvroTypesTest {
  private static final String CLICK = record("Click", "x:'int'");
  private static final String VIEW = record("a.View", "x:'long'", "page:'string'");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'long'   | 127              | TINYINT       | [127]
          'int'    | 128              | TINYINT       | got "128": it is not a whole number
          'long'   | 3000000000       | INT           | got "3000000000"
          'int'    | 12               | DECIMAL(4,2)  | [12.00]
          'int'    | 123              | DECIMAL(4,2)  | too many digits
          'int'    | 16777216         | FLOAT         | [1.6777216E7]
          'int'    | 16777217         | FLOAT         | would be rounded
          'long'   | 9007199254740993 | DOUBLE        | would be rounded
          'long'   | -5               | STRING        | [-5]
          'float'  | 0.5              | DOUBLE        | [0.5]
          'double' | 1.1              | FLOAT         | [1.1]
          'double' | 1.23456789012    | FLOAT         | would be rounded
          'double' | 12.0             | INT           | [12]
          'double' | 1.5              | INT           | got "1.5"
          'double' | 1.005            | DECIMAL(4,2)  | [1.01]
          'boolean'| true             | STRING        | [true]
          'boolean'| true             | INT           | not a number
          'string' | '12'             | INT           | [12]
          'string' | 'ab'             | BYTES         | [6162]
          'string' | '2024-03-15T00:00:00Z' | TIMESTAMP(3) | [2024-03-15T09:00]
          'bytes'  | 'ab'             | STRING        | [ab]
          'bytes'  | 'ÿ'              | STRING        | not valid UTF-8
          'bytes'  | 'ab'             | DECIMAL(9,2)  | the types do not match
          'int'    | 1                | BYTES         | the types do not match
          'int'    | 1                | ROW<a INT>    | the types do not match
          'null'   | null             | INT           | [null]
          'null'   | null             | INT NOT NULL  | got NULL
          'long'   | 5                | TIMESTAMP(3)  | set 'avro.epoch-unit'
          'long'   | -1807            | DATE          | [-1807]
          'string' | 'n/a'            | INT           | [null]
          int/date | -1               | STRING        | [1969-12-31]
          int/date | 1                | TIMESTAMP(3)  | [1970-01-02T00:00]
          int/date | 3000000          | DATE          | outside the years
          int/time-millis  | 1500     | TIME(0)       | [1500]
          int/time-millis  | 86400000 | TIME(3)       | not within a day
          long/time-micros | 1500999  | TIME(3)       | [1500]
          long/time-micros | 1500999  | STRING        | [00:00:01.500999]
          long/timestamp-millis | -1  | TIMESTAMP(6)  | [1969-12-31T23:59:59.999]
          long/timestamp-millis | 7   | BIGINT        | [7]
          long/timestamp-millis | 7   | STRING        | [1970-01-01 00:00:00.007Z]
          long/timestamp-millis | 7   | DATE          | has a time of day
          long/timestamp-millis | 1710496800000000 | TIMESTAMP(3) | outside the years
          long/timestamp-micros | -1  | TIMESTAMP(3)  | [1969-12-31T23:59:59.999]
          long/timestamp-nanos  | -1  | TIMESTAMP_LTZ(9) | [1969-12-31T23:59:59.999999999]
          long/local-timestamp-micros | 1 | TIMESTAMP(6) | [1970-01-01T00:00:00.000001]
          long/local-timestamp-millis | 0 | TIMESTAMP_LTZ(3) | [1969-12-31T15:00]
          string/timestamp-millis | 'x' | STRING      | [x]
          {'type':'bytes','logicalType':'decimal','precision':9,'scale':2} | '0}' | DECIMAL(9,1) | [124.1]
          {'type':'bytes','logicalType':'decimal','precision':9,'scale':2} | '0}' | DECIMAL(30,3)| [124.130]
          {'type':'bytes','logicalType':'decimal','precision':9,'scale':2} | '0}' | DECIMAL(3,1) | got "124.13"
          {'type':'bytes','logicalType':'decimal','precision':9,'scale':2} | '0}' | DOUBLE       | [124.13]
          {'type':'bytes','logicalType':'decimal','precision':9,'scale':2} | '0}' | INT          | not a whole number
          {'type':'bytes','logicalType':'decimal','precision':9,'scale':2} | ''   | DECIMAL(9,2) | 1 to 400 bytes
          {'type':'fixed','name':'U','size':16,'logicalType':'uuid'} | 'AAAABBCCDDEEEEEE' | STRING | [41414141-4242-4343-4444-454545454545]
          {'type':'map','values':'int'}  | {'7':1}  | MAP<INT,BIGINT> | [{7=1}]
          {'type':'array','items':'int'} | [1,2]    | STRING          | [[1, 2]]
          {'type':'array','items':'int'} | [1,300]  | ARRAY<TINYINT>  | column 'v[]'
          ['int','long']          | {'long':5}     | BIGINT                          | [5]
          ['int','string']        | {'int':5}      | STRING                          | [5]
          ['string','long','null']| {'long':5}     | ROW<long BIGINT, `string` STRING> | [[5, null]]
          ['string','long','null']| null           | ROW<long BIGINT, `string` STRING> | [null]
          'string'                | 'a'            | ROW<long BIGINT, `string` STRING> | [[null, a]]
          """)
  void reads(String type, String value, String column, String expected) {
    String schema = record("R", "v:" + logical(type), "after:'int'");
    byte[] bytes = binary(schema, "{'v':" + value + ",'after':1}");
    assertThat(Codec.of("v " + column, "schema", schema).show(bytes))
        .contains(expected)
        .doesNotContain("BROKEN");
  }

  /** The value is given as text, and shown as the text of what was written. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          BIGINT        | 5           | 'int'            | [5]
          BIGINT        | 3000000000  | 'int'            | does not fit the Avro int
          BIGINT        | 3000000000  | ['int','long']   | [3000000000]
          INT           | 16777217    | 'float'          | does not fit the Avro float
          INT           | 7           | 'double'         | [7.0]
          DOUBLE        | 1.1         | 'float'          | [1.1]
          DOUBLE        | 1e300       | 'float'          | does not fit
          DOUBLE        | 1           | 'int'            | cannot be written as the Avro int
          STRING        | B           | {'type':'enum','name':'E','symbols':['A','B']} | [B]
          STRING        | C           | {'type':'enum','name':'E','symbols':['A','B']} | none of [A, B]
          STRING        | 1-1-1-1-1   | {'type':'fixed','name':'U','size':16,'logicalType':'uuid'} | not a UUID
          BYTES         | abc         | {'type':'fixed','name':'F','size':2} | exactly 2
          DECIMAL(9,3)  | -1.235      | {'type':'bytes','logicalType':'decimal','precision':4,'scale':2} | [-1.24]
          DECIMAL(9,2)  | 100         | {'type':'bytes','logicalType':'decimal','precision':4,'scale':2} | does not fit
          DECIMAL(9,2)  | -1.28       | {'type':'fixed','name':'F','size':12,'logicalType':'decimal','precision':20,'scale':2} | [-1.28]
          DECIMAL(20,2) | -1.29       | {'type':'fixed','name':'F','size':12,'logicalType':'decimal','precision':20,'scale':2} | [-1.29]
          INT           | 3           | {'type':'bytes','logicalType':'decimal','precision':4,'scale':2} | [3.00]
          TIME(3)       | 00:00:01.5  | long/time-micros | [00:00:01.5]
          TIMESTAMP(9)  | 1969-12-31 23:59:59.9999999 | long/timestamp-micros | [1969-12-31 23:59:59.999999Z]
          TIMESTAMP(3)  | 2300-01-01  | long/timestamp-nanos | does not fit
          TIMESTAMP(3)  | 2024-01-01  | 'long'           | cannot be written as the Avro long
          TIMESTAMP_LTZ(3) | 2024-01-01T00:00Z | long/local-timestamp-millis | [2024-01-01 09:00:00]
          """)
  void writes(String column, String value, String type, String expected) {
    String text = record("R", "v:'string'");
    Codec parser = Codec.of("v " + column, "schema", text);
    assertThat(parser.show(binary(text, "{'v':'" + value + "'}"))).startsWith("[");
    String schema = record("R", "v:" + logical(type));
    String outcome;
    try {
      byte[] written = Codec.of("v " + column, "schema", schema).write(parser.lastRow());
      outcome = Codec.of("v STRING", "schema", schema).show(written);
    } catch (BadRecordException | ValidationException e) {
      outcome = e.getMessage();
      assertThat(outcome).contains("'v'");
    }
    assertThat(outcome).contains(expected);
  }

  @Test
  void aBareNumberIsATimeInTheUnitGiven() {
    String schema = record("R", "v:'long'");
    byte[] bytes = binary(schema, "{'v':90}");
    Codec codec = Codec.of("v TIMESTAMP(3)", "schema", schema, "epoch-unit", "seconds");
    assertThat(codec.show(bytes)).isEqualTo("[1970-01-01T00:01:30]");
    assertThat(codec.write(codec.lastRow())).isEqualTo(bytes);
  }

  @Test
  void recordsInAUnionGoToTheirBranchOrShareTheFields() {
    String schema = record("R", "e:['null'," + CLICK + "," + VIEW + "]");
    byte[] view = binary(schema, "{'e':{'a.View':{'x':2,'page':'p'}}}");
    Codec apart =
        Codec.of("e ROW<Click ROW<x INT>, `View` ROW<x BIGINT, page STRING>>", "schema", schema);
    assertThat(apart.show(view)).isEqualTo("[[null, [2, p]]]");
    assertThat(apart.write(apart.lastRow())).isEqualTo(view);
    assertThat(Codec.of("e ROW<page STRING, x INT>", "schema", schema).show(view))
        .isEqualTo("[[p, 2]]");
    RowData both = GenericRowData.of(GenericRowData.of(1), GenericRowData.of(1L, null));
    assertThatThrownBy(() -> apart.write(GenericRowData.of(both)))
        .hasMessageContaining("a union holds only one");
  }

  @Test
  void aSinkFillsFieldsThatHaveNoColumnButDropsNoColumn() {
    String schema =
        record(
            "R",
            "a:['null','string'],'default':'x'",
            "b:['int','null']",
            "c:'int','aliases':['old']");
    byte[] written = Codec.of("`old` INT", "schema", schema).write(GenericRowData.of(3));
    assertThat(written).isEqualTo(binary(schema, "{'a':{'string':'x'},'b':null,'c':3}"));
    assertThatThrownBy(() -> Codec.of("c INT, d INT", "schema", schema).write(null))
        .hasMessageContaining("no field for [d]");
    assertThatThrownBy(() -> Codec.of("b INT", "schema", schema).write(null))
        .hasMessageContaining("'c' has neither a column nor a default");
    assertThatThrownBy(() -> Codec.of("c INT", "schema", schema).write(new GenericRowData(1)))
        .hasMessageContaining("column 'c' is INT but got NULL");
  }

  @Test
  void aSchemaNeedNotBeARecord() {
    Codec key = Codec.of("id STRING", "schema", "'string'");
    assertThat(key.show(key.write(GenericRowData.of(StringData.fromString("k"))))).isEqualTo("[k]");
    assertThat(Codec.of("a INT, b INT", "schema", "'int'").show(new byte[1]))
        .contains("fills one column");
    Codec optional = Codec.of("x INT", "schema", "['null'," + CLICK + "]");
    assertThat(optional.show(optional.write(GenericRowData.of(4)))).isEqualTo("[4]");
    assertThat(optional.show(new byte[1])).isEqualTo("NO ROW");
  }

  @Test
  void theColumnsOfASchemaHoldItsValues() {
    String schema =
        record(
            "Node",
            "at:" + logical("long/timestamp-micros"),
            "u:['null','string'," + CLICK + "]",
            "big:{'type':'bytes','logicalType':'decimal','precision':50,'scale':1}",
            "next:['null','Node']");
    RowType type = (RowType) DataTypes.ROW(AvroColumns.of(Codec.parse(schema))).getLogicalType();
    assertThat(type.asSummaryString())
        .isEqualTo(
            "ROW<`at` TIMESTAMP_LTZ(6), `u` ROW<`string` STRING, `Click` ROW<`x` INT>>, `big` STRING, `next` STRING>");
    String inner = "{'at':0,'u':null,'big':'A','next':null}";
    byte[] bytes =
        binary(schema, "{'at':1,'u':{'Click':{'x':1}},'big':'B','next':{'Node':" + inner + "}}");
    assertThat(new Codec(ScanPlan.of(type), "schema", schema).show(bytes))
        .isEqualTo(
            "[1970-01-01T00:00:00.000001, [null, [1]], 6.6, {\"at\": \"1970-01-01T00:00:00Z\", \"u\": null, \"big\": 6.5, \"next\": null}]");
  }

  @Test
  void aTableThatAvroCannotHoldIsRefusedByColumn() {
    assertThatThrownBy(() -> Codec.of("m MAP<INT, INT>").write(null))
        .hasMessageContainingAll("'m'", "keys");
    assertThatThrownBy(() -> Codec.of("`a b` INT").write(null))
        .hasMessageContainingAll("'a b'", "only letters");
    assertThatThrownBy(() -> Codec.of("a INT", "schema", "{").write(null))
        .hasMessageContaining("'avro.schema' is not");
    Codec clash = Codec.of("a ROW<b ROW<x INT>>, a_b ROW<y STRING>", "encoding", "json");
    assertThat(clash.show(clash.write(new GenericRowData(2)))).isEqualTo("[null, null]");
  }

  private static String logical(String type) {
    return type.replaceAll("^(\\w+)/(.*)", "{'type':'$1','logicalType':'$2'}");
  }
}
