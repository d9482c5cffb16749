package io.sluice.kafka.scan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.core.scan.OnError;
import io.sluice.core.scan.ScanPlan;
import io.sluice.kafka.format.PlannedFormatFactory;
import io.sluice.kafka.json.JsonFormatFactory;
import io.sluice.kafka.table.RecordLayout;
import io.sluice.testing.RandomData;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;

class ConversionAheadTest {
  private static final RowType TYPE = RandomData.columns("id INT, name STRING");
  private static final TopicPartition PARTITION = new TopicPartition("t", 0);
  private static final String PEN = "{'id':1,'name':'pen'}";
  private static final String LEFT = "left to the task";

  private final ConversionAhead ahead = new ConversionAhead();

  @Test
  void convertsOnlyWhileTheTaskHasNotComeToThePollBefore() throws Exception {
    start(List.of());

    assertThat(show(poll(PEN, PEN))).containsExactly(LEFT, LEFT);
    List<ConsumerRecord<byte[], byte[]>> second = poll(PEN, PEN, "{'id':2}");
    assertThat(show(second)).containsExactly(LEFT, "+I[1, pen]", "+I[2, null]");
    assertThat(second).map(ConsumerRecord::offset).containsExactly(0L, 1L, 2L);

    assertThat(((ProxyRecord.First) second.get(0)).take().value()).isEqualTo(bytes(PEN));
    assertThat(poll()).isEmpty();
    assertThat(show(poll(PEN, PEN))).containsExactly(LEFT, LEFT);
  }

  @Test
  void leavesFaultsAndRecordsOfOtherThanOneRow() throws Exception {
    start(List.of());
    poll(PEN);

    assertThat(show(poll(PEN, "{'id':'x'}", "{'id':", "[{},{}]", "[]", null, PEN)))
        .containsExactly(LEFT, LEFT, LEFT, LEFT, LEFT, LEFT, "+I[1, pen]");
  }

  @Test
  void anUpsertKeepsItsKind() throws Exception {
    start(List.of("id"));
    poll(PEN);

    assertThat(show(poll(PEN, PEN, null, PEN)))
        .containsExactly(LEFT, "+U[7, pen]", "-D[7, null]", "+U[7, pen]");
  }

  @Test
  void theRowsOfOnePollAreBounded() throws Exception {
    start(List.of());
    poll(PEN);
    String name = "n".repeat(ConversionAhead.MAX_BYTES / 4);
    String row = "+I[null, " + name + "]";
    String[] records = Collections.nCopies(7, "{'name':'" + name + "'}").toArray(String[]::new);

    assertThat(show(poll(records))).containsExactly(LEFT, row, row, row, row, LEFT, LEFT);
  }

  private void start(List<String> upsertKey) throws Exception {
    Configuration options = new Configuration();
    if (!upsertKey.isEmpty()) {
      options.setString("key.format", "json");
    }
    PlannedFormatFactory.Context defaults =
        new PlannedFormatFactory.Context(new Configuration(), "json.", false, ZoneOffset.UTC);
    ReadFormat.Decoders json =
        (row, assembler, context) -> new JsonFormatFactory().create(defaults).decoder(row);
    RowDecoding decoding =
        new RowDecoding(RecordLayout.of(options, TYPE, upsertKey), json, json, false);
    Properties consumer = new Properties();
    ConversionAhead.addTo(
        consumer, RecordConverter.create(ScanPlan.of(TYPE), OnError.NULL, decoding, null));
    ahead.configure(Utils.propsToMap(consumer));
  }

  private List<ConsumerRecord<byte[], byte[]>> poll(String... values) {
    List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
    for (String value : values) {
      records.add(new ConsumerRecord<>("t", 0, records.size(), bytes("{'id':7}"), bytes(value)));
    }
    return ahead
        .onConsume(new ConsumerRecords<>(Map.of(PARTITION, records), Map.of()))
        .records(PARTITION);
  }

  private static List<String> show(List<ConsumerRecord<byte[], byte[]>> records) {
    BinaryRowData row = new BinaryRowData(TYPE.getFieldCount());
    return records.stream()
        .map(
            record ->
                record instanceof ProxyRecord.Converted converted && converted.show(row)
                    ? row.getRowKind().shortString() + RandomData.plain(row, TYPE)
                    : LEFT)
        .toList();
  }

  private static byte[] bytes(String text) {
    return text == null ? null : text.replace('\'', '"').getBytes(UTF_8);
  }
}
