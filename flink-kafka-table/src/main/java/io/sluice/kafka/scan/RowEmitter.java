package io.sluice.kafka.scan;

import static java.util.Objects.requireNonNull;

import io.sluice.core.scan.BrokenRecordException;
import io.sluice.core.scan.ScanGate;
import java.io.IOException;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.connector.base.source.reader.RecordEmitter;
import org.apache.flink.connector.kafka.source.metrics.KafkaSourceReaderMetrics;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplitState;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * Emits the rows of one reader's records, on the task's thread.
 *
 * @param convertedRow shows each row that the fetcher's thread has made
 */
record RowEmitter(
    RecordConverter converter,
    ScanGate<ConsumerRecord<byte[], byte[]>> gate,
    IdlePartitions activity,
    KafkaSourceReaderMetrics metrics,
    BinaryRowData convertedRow)
    implements RecordEmitter<Batch.Slice, RowData, KafkaPartitionSplitState> {

  static String place(ConsumerRecord<?, ?> record) {
    return "topic %s, partition %d, offset %d"
        .formatted(record.topic(), record.partition(), record.offset());
  }

  @Override
  public void emitRecord(
      Batch.Slice slice, SourceOutput<RowData> output, KafkaPartitionSplitState split)
      throws IOException {
    int index = slice.index;
    long next = slice.nextOffset;
    if (slice.records.isEmpty()) {
      activity.saw(slice.partition, next);
      gate.uncount();
    } else {
      next = emit(slice, index, output);
    }
    split.setCurrentOffset(next);
    if (next == slice.nextOffset) {
      metrics.recordCurrentOffset(slice.partition, next - 1);
    }
  }

  /** Gives the offset after the record. */
  private long emit(Batch.Slice slice, int index, SourceOutput<RowData> output) throws IOException {
    ConsumerRecord<byte[], byte[]> record = slice.records.get(index);
    ConvertedRows rows = slice.converted;
    long next = (record == null ? requireNonNull(rows).offset(index) : record.offset()) + 1;
    activity.saw(slice.partition, next);
    if (record != null) {
      convert(record, output);
    } else if (requireNonNull(rows).show(index, convertedRow)) {
      gate.countRow();
      output.collect(convertedRow, rows.time(index));
    }
    return next;
  }

  private void convert(ConsumerRecord<byte[], byte[]> record, SourceOutput<RowData> output)
      throws IOException {
    try {
      for (int rows = converter.open(record); rows > 0; rows += converter.furtherRows(record) - 1) {
        BinaryRowData admitted = gate.admit(converter.nextRow(record), record);
        if (admitted != null) {
          output.collect(admitted, record.timestamp());
        }
      }
    } catch (BrokenRecordException e) {
      gate.rejectBroken(record, String.valueOf(e.getMessage()));
    }
  }
}
