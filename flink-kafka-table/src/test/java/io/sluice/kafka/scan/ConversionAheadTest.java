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
import java.util.stream.IntStream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class ConversionAheadTest {
  private static final RowType TYPE = RandomData.columns("id INT, name STRING");
  private static final TopicPartition PARTITION = new TopicPartition("t", 0);
  private static final String PEN = "{'id':1,'name':'pen'}";
  private static final String LEFT = "left to the task";

  private ConversionAhead ahead;

  @Test
  void convertsOnlyWhileTheTaskHasNotComeToTheBatchBefore() throws Exception {
    start(List.of());
    assertThat(show(poll(PEN, PEN))).containsExactly(LEFT, LEFT);

    Batch second = poll(PEN, PEN, "{'id':2}");
    assertThat(show(second)).containsExactly("+I[1, pen]", "+I[1, pen]", "+I[2, null]");
    assertThat(second.slices().get(0).converted.offset(2)).isEqualTo(2);

    second.nextSplit();
    assertThat(show(poll())).isEmpty();
    assertThat(show(poll(PEN, PEN))).containsExactly(LEFT, LEFT);
  }

  @Test
  void leavesFaultsAndRecordsOfOtherThanOneRow() throws Exception {
    start(List.of());
    poll(PEN);

    assertThat(show(poll(PEN, "{'id':'x'}", "{'id':", "[{},{}]", "[]", null, PEN)))
        .containsExactly("+I[1, pen]", LEFT, LEFT, LEFT, LEFT, LEFT, "+I[1, pen]");
  }

  @Test
  void anUpsertKeepsItsKind() throws Exception {
    start(List.of("id"));
    poll(PEN);

    assertThat(show(poll(PEN, PEN, null, PEN)))
        .containsExactly("+U[7, pen]", "+U[7, pen]", "-D[7, null]", "+U[7, pen]");
  }

  @Test
  void theRowsOfOneBatchAreBounded() throws Exception {
    start(List.of());
    poll(PEN);
    String name = "n".repeat(ConversionAhead.MAX_BYTES / 4);
    String row = "+I[null, " + name + "]";
    String[] records = Collections.nCopies(7, "{'name':'" + name + "'}").toArray(String[]::new);

    assertThat(show(poll(records))).containsExactly(row, row, row, row, LEFT, LEFT, LEFT);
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
    ahead =
        new ConversionAhead(
            RecordConverter.create(ScanPlan.of(TYPE), OnError.NULL, decoding, null));
  }

  private Batch poll(String... values) {
    List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
    for (String value : values) {
      records.add(new ConsumerRecord<>("t", 0, records.size(), bytes("{'id':7}"), bytes(value)));
    }
    Batch batch = new Batch();
    batch.add(PARTITION, records, records.size());
    ahead.convert(batch);
    return batch;
  }

  private static List<String> show(Batch batch) {
    BinaryRowData row = new BinaryRowData(TYPE.getFieldCount());
    Batch.Slice slice = batch.slices().get(0);
    return IntStream.range(0, slice.records.size())
        .mapToObj(
            index ->
                slice.records.get(index) == null && slice.converted.show(index, row)
                    ? row.getRowKind().shortString() + RandomData.plain(row, TYPE)
                    : LEFT)
        .toList();
  }

  private static byte[] bytes(String text) {
    return text == null ? null : text.replace('\'', '"').getBytes(UTF_8);
  }
}
