package io.sluice.kafka.avro;

import static io.sluice.kafka.avro.Codec.binary;
import static io.sluice.kafka.avro.Codec.record;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.kafka.registry.StandInRegistry;
import io.sluice.kafka.registry.WireFormat;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Map;
import org.apache.flink.table.data.GenericRowData;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ConfluentAvroTest {
  private static final String OLD = record("Order", "id:'int'", "name:'string'", "code:'int'");
  private static final String NEW =
      record(
          "Order",
          "title:'string','aliases':['name']",
          "id:'long'",
          "code:['string','long']",
          "sizes:{'type':'array','items':'int'},'default':[1,2]",
          "box:" + record("Box", "w:'int','default':7") + ",'default':{}",
          "note:['string','null'],'default':null");
  private static final String COLUMNS =
      "id BIGINT, title STRING, code ROW<long BIGINT, `string` STRING>, sizes ARRAY<INT>, box ROW<w INT>, note STRING";

  @AutoClose private final StandInRegistry registry = new StandInRegistry();
  private final int oldId = registry.add("topic-value", OLD);
  private final int newId = registry.add("topic-value", NEW);
  private final byte[] oldRecord = framed(oldId, binary(OLD, "{'id':1,'name':'pen','code':5}"));
  private final byte[] newRecord =
      framed(
          newId,
          binary(
              NEW,
              "{'title':'ink','id':2,'code':{'string':'c'},'sizes':[],'box':{'w':1},'note':{'string':'n'}}"));

  @Test
  void eachRecordIsReadByItsOwnSchemaWhichIsFetchedOnce() {
    Codec codec = Codec.of("id BIGINT, title STRING, sizes ARRAY<INT>", "url", registry.url());
    for (int i = 0; i < 3; i++) {
      assertThat(codec.show(oldRecord)).isEqualTo("[1, null, null]");
      assertThat(codec.show(newRecord)).isEqualTo("[2, ink, []]");
    }
    assertThat(registry.requests).hasSize(2);
  }

  @Test
  void theGivenSchemaSuppliesDefaultsAndAliases() {
    Codec codec = Codec.of(COLUMNS, "url", registry.url(), "schema", NEW);
    assertThat(codec.show(oldRecord)).isEqualTo("[1, pen, [5, null], [1, 2], [7], null]");
    assertThat(codec.show(newRecord)).isEqualTo("[2, ink, [null, c], [], [1], n]");
  }

  @Test
  void aRecordWithoutAUsableSchemaIsBrokenButALostRegistryIsAFault() {
    Codec codec = Codec.of("id INT", "url", registry.url());
    int protobuf = registry.add("p", "syntax = 'proto3';", Map.of("schemaType", "PROTOBUF"));
    int invalid = registry.add("i", "{'type':'nothing'}");
    assertThat(codec.show(framed(99)))
        .isEqualTo("BROKEN: its schema id 99 is unknown to the registry");
    assertThat(codec.show(framed(protobuf))).contains("BROKEN", "a PROTOBUF schema");
    assertThat(codec.show(framed(invalid))).contains("BROKEN", "not a valid Avro schema");
    assertThat(codec.show(new byte[] {2, 0, 0, 0, 1})).contains("BROKEN", "zero byte");
    assertThat(codec.show(framed(oldId, (byte) 2))).contains("BROKEN", "cut off", "schema id 1");
    registry.goDown();
    assertThat(codec.show(oldRecord)).isEqualTo("[1]");
    assertThatThrownBy(() -> codec.read(newRecord))
        .isInstanceOf(UncheckedIOException.class)
        .hasMessageContaining("unreachable");
  }

  @Test
  void aTwinKnowsOnlyTheSchemasThatItsOriginalHasFetched() {
    Codec codec = Codec.of("id BIGINT", "url", registry.url());
    assertThat(codec.show(oldRecord)).isEqualTo("[1]");
    Codec twin = codec.twin();

    assertThat(twin.show(oldRecord)).isEqualTo("[1]");
    assertThat(twin.show(newRecord)).startsWith("BROKEN");
    assertThat(registry.requests).hasSize(1);
  }

  @Test
  void keepsOnlyTheSchemasUsedLast() {
    Codec codec = Codec.of("v INT", "url", registry.url());
    String large =
        "{'type':'int','doc':'" + "x".repeat(ConfluentDecoder.MAX_SCHEMA_CHARACTERS / 3) + "'}";
    int[] ids = {registry.add("a", large), registry.add("b", large), registry.add("c", large)};
    for (int index : new int[] {0, 1, 0, 2, 0, 1}) {
      assertThat(codec.show(framed(ids[index], (byte) 2))).isEqualTo("[1]");
    }
    assertThat(registry.requests.stream().map(r -> r.substring(r.length() - 1)))
        .containsExactly("3", "4", "5", "4");
  }

  @Test
  void aSinkRegistersOnceForEachTopic() {
    Codec codec = Codec.of("n INT", "url", registry.url());
    for (String topic : new String[] {"a", "b", "a"}) {
      assertThat(codec.show(codec.write(GenericRowData.of(1), topic))).isEqualTo("[1]");
    }
    assertThat(registry.requests)
        .filteredOn(request -> request.startsWith("POST"))
        .containsExactly("POST /subjects/a-value/versions", "POST /subjects/b-value/versions");
  }

  @Test
  void aSinkCanUseASchemaThatIsThere() {
    Codec reader = Codec.of(COLUMNS, "url", registry.url());
    reader.read(newRecord);
    Codec latest = Codec.of(COLUMNS, "url", registry.url(), "auto-register", "false");
    assertThat(latest.write(reader.lastRow())).isEqualTo(newRecord);
    assertThatThrownBy(() -> latest.write(reader.lastRow(), "other"))
        .hasMessageContaining("'other-value', which is missing");

    String columns = "code INT, name STRING, id INT";
    Codec byId = Codec.of(columns, "url", registry.url(), "schema-id", "" + oldId);
    byId.read(oldRecord);
    assertThat(byId.write(byId.lastRow())).isEqualTo(oldRecord);
    Codec byText =
        Codec.of(
            columns,
            "url",
            registry.url(),
            "schema",
            OLD,
            "subject",
            "topic-value",
            "properties.auto.register.schemas",
            "false");
    assertThat(byText.write(byId.lastRow(), "other")).isEqualTo(oldRecord);
    assertThat(registry.requests).noneMatch(request -> request.matches("POST .*/versions"));
  }

  @Test
  void aSchemaOfJustBytesHasNoLength() {
    Codec codec = Codec.of("v BYTES", "url", registry.url(), "schema", "'bytes'");
    byte[] written = codec.write(GenericRowData.of((Object) new byte[] {7, 8}));
    assertThat(written).isEqualTo(framed(3, (byte) 7, (byte) 8));
    assertThat(codec.show(written)).isEqualTo("[0708]");
  }

  private static byte[] framed(int id, byte... datum) {
    return ByteBuffer.allocate(WireFormat.FRAME_BYTES + datum.length)
        .put((byte) 0)
        .putInt(id)
        .put(datum)
        .array();
  }
}
