package io.sluice.kafka.scan;

import io.sluice.core.scan.BrokenRecordException;
import io.sluice.core.scan.ScanGate;
import java.io.IOException;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Emits the rows of one source reader's records. It is made where it runs, never shipped. */
final class RecordReader implements KafkaRecordDeserializationSchema<RowData> {
  private static final long serialVersionUID = 1L;

  private final transient RecordConverter converter;
  private final transient ScanGate<ConsumerRecord<byte[], byte[]>> gate;
  private final transient IdlePartitions activity;
  private final transient BinaryRowData convertedRow;
  private final RowType producedType;

  RecordReader(
      RowType producedType,
      RecordConverter converter,
      ScanGate<ConsumerRecord<byte[], byte[]>> gate,
      IdlePartitions activity) {
    this.producedType = producedType;
    this.converter = converter;
    this.gate = gate;
    this.activity = activity;
    convertedRow = new BinaryRowData(producedType.getFieldCount());
  }

  RecordConverter converter() {
    return converter;
  }

  static String place(ConsumerRecord<?, ?> record) {
    return "topic %s, partition %d, offset %d"
        .formatted(record.topic(), record.partition(), record.offset());
  }

  @Override
  public void deserialize(ConsumerRecord<byte[], byte[]> record, Collector<RowData> out)
      throws IOException {
    activity.saw(record);
    if (!(record instanceof ProxyRecord.Converted converted)) {
      convert(record instanceof ProxyRecord.First first ? first.take() : record, out);
    } else if (converted.show(convertedRow)) {
      gate.countRow();
      out.collect(convertedRow);
    }
  }

  private void convert(ConsumerRecord<byte[], byte[]> record, Collector<RowData> out)
      throws IOException {
    if (OffsetGaps.isStandIn(record)) {
      gate.uncount();
      return;
    }
    try {
      for (int rows = converter.open(record); rows > 0; rows--) {
        BinaryRowData admitted = gate.admit(converter.nextRow(record), record);
        if (admitted != null) {
          out.collect(admitted);
        }
      }
    } catch (BrokenRecordException e) {
      gate.rejectBroken(record, String.valueOf(e.getMessage()));
    }
  }

  @Override
  public TypeInformation<RowData> getProducedType() {
    return InternalTypeInfo.of(producedType);
  }
}
