package io.sluice.kafka.avro;

import static io.sluice.kafka.avro.Codec.record;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BrokenAvroTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'int'           | INT     | ``                     | cut off
          'int'           | INT     | 0202                   | 1 of its 2 bytes are left over
          'int'           | INT     | 8080808020             | an int holds 4294967296
          'long'          | BIGINT  | ffffffffffffffffffff01 | a number is malformed
          'double'        | DOUBLE  | 00000000               | cut off
          'boolean'       | BOOLEAN | 02                     | a boolean holds 2
          'string'        | STRING  | 0661                   | needs 3 bytes, and 1 remain
          'string'        | STRING  | 01                     | a length of -1
          'string'        | STRING  | f0ffffff0f6161         | needs 2147483640 bytes
          'int'           | INT     | 000000000102           | needs 'avro-confluent'
          ['null','int']  | INT     | 04                     | union index is 2
          ['null','int']  | INT     | 01                     | union index is -1
          {'type':'enum','name':'E','symbols':['A']}   | STRING | 02 | enum index is 1
          {'type':'fixed','name':'F','size':2000000000}| BYTES  | 00 | needs 2000000000 bytes
          {'type':'array','items':'int'}  | ARRAY<INT>      | f0ffffff0f02             | claims 2147483640 items
          {'type':'array','items':'int'}  | ARRAY<INT>      | ffffffffffffffffff010000 | items in 12 bytes
          {'type':'array','items':'null'} | ARRAY<INT>      | c0b802c0b802c0b802c0b802c0b802c0b80200 | claims 20000 items
          {'type':'map','values':'null'}  | MAP<STRING,INT> | f0ffffff0f00             | claims 2147483640 items
          """)
  void isFoundReadOrNotInLittleMemory(String type, String column, String hex, String reason) {
    for (String columns : new String[] {"v " + column, "other INT"}) {
      Codec codec = Codec.of(columns, "schema", record("R", "v:" + type));
      byte[] bytes = HexFormat.of().parseHex(hex);
      assertThat(codec.show(bytes)).startsWith("BROKEN").contains(reason);
      ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
      long before = threads.getCurrentThreadAllocatedBytes();
      codec.read(bytes);
      assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(1 << 20);
    }
  }

  @Test
  void blocksMayStateTheirSize() {
    Codec codec =
        Codec.of("v ARRAY<INT>", "schema", record("R", "v:{'type':'array','items':'int'}"));
    assertThat(codec.show(HexFormat.of().parseHex("03040204020600"))).isEqualTo("[[1, 2, 3]]");
  }

  @Test
  void aRecursiveRecordIsReadToALimit() {
    for (String columns :
        new String[] {"other INT", "`next` STRING", "`next` ROW<`next` STRING>"}) {
      Codec codec = Codec.of(columns, "schema", record("Node", "next:['null','Node']"));
      assertThat(codec.show(chain(AvroInput.MAX_DEPTH))).startsWith("[");
      assertThat(codec.show(chain(1_000_000))).contains("nested more than 500 levels");
    }
    assertThat(Codec.of("other INT", "schema", record("Loop", "self:'Loop'")).show(new byte[0]))
        .contains("nested more than 500 levels");
  }

  @Test
  void aSchemaThatDoublesAtEachLevelIsRefused() {
    String schema = record("L0", "a:'null'");
    for (int level = 1; level < 60; level++) {
      schema = record("L" + level, "a:" + schema, "b:'L" + (level - 1) + "'");
    }
    String doubling = schema;
    assertThat(Codec.of("a STRING", "schema", doubling).show(new byte[0]))
        .contains("too many records");
    assertThatThrownBy(() -> AvroColumns.of(Codec.parse(doubling)))
        .hasMessageContaining("more than 10000 fields");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"v":1.5}        | expected int
          {"v":3000000000} | expected int
          {}               | lacks the field 'v'
          {"v":1}{"v":2}   | not valid JSON
          {"v":            | not valid JSON
          ''               | expected record
          """)
  void theJsonEncodingIsAsStrict(String json, String reason) {
    assertThat(Codec.of("v INT NOT NULL", "encoding", "json").show(json.getBytes(UTF_8)))
        .startsWith("BROKEN")
        .contains(reason);
  }

  @Test
  void theJsonEncodingChangesNoValue() {
    Codec text = Codec.of("v STRING NOT NULL", "encoding", "json");
    assertThat(text.show("{\"v\":\"\\ud800\"}".getBytes(UTF_8))).contains("BROKEN", "surrogate");
    Codec number = Codec.of("v DOUBLE NOT NULL", "encoding", "json");
    assertThat(number.show("{\"v\":1e999}".getBytes(UTF_8))).contains("BROKEN", "expected double");
  }

  @Test
  void bytesThatAreNotUtf8AreABadValueAlsoInAnArrayReadAsText() {
    String schema =
        """
        {"type":"record","name":"R","fields":[{"name":"v","type":{"type":"array","items":"string"}}]}""";
    Codec text = Codec.of("v STRING", "schema", schema);
    assertThat(text.show(new byte[] {2, 2, 'a', 0})).contains("[\"a\"]");
    assertThat(text.show(new byte[] {2, 2, (byte) 0xFF, 0})).contains("it has no JSON text");
  }

  private static byte[] chain(int nodes) {
    byte[] bytes = new byte[nodes];
    Arrays.fill(bytes, 0, nodes - 1, (byte) 2);
    return bytes;
  }
}
