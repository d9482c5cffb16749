package io.sluice.kafka.scan;

import org.apache.flink.core.memory.MemorySegment;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** The rows that {@link ConversionAhead} has made of a slice's records, by the records' indexes. */
final class ConvertedRows {
  private final long[] offsets;
  private final long[] times;
  private final MemorySegment[][] pages;
  private final int[] starts;
  private final int[] sizes;

  ConvertedRows(int records) {
    offsets = new long[records];
    times = new long[records];
    pages = new MemorySegment[records][];
    starts = new int[records];
    sizes = new int[records];
  }

  /**
   * @param size of the binary row in the page, or 0 if the pushed filter left it out
   */
  void set(int index, ConsumerRecord<?, ?> record, MemorySegment[] page, int start, int size) {
    offsets[index] = record.offset();
    times[index] = record.timestamp();
    pages[index] = page;
    starts[index] = start;
    sizes[index] = size;
  }

  long offset(int index) {
    return offsets[index];
  }

  long time(int index) {
    return times[index];
  }

  /** Points a row at a record's, and tells whether it has one. */
  boolean show(int index, BinaryRowData row) {
    row.pointTo(pages[index], starts[index], sizes[index]);
    return sizes[index] > 0;
  }
}
