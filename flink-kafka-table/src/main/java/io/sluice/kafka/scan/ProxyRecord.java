package io.sluice.kafka.scan;

import org.apache.flink.core.memory.MemorySegment;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Travels in a record's place from {@link ConversionAhead} to the task, through Flink's reader. */
abstract sealed class ProxyRecord extends ConsumerRecord<byte[], byte[]> {
  private ProxyRecord(ConsumerRecord<byte[], byte[]> record) {
    super(
        record.topic(),
        record.partition(),
        record.offset(),
        record.timestamp(),
        record.timestampType(),
        NULL_SIZE,
        NULL_SIZE,
        null,
        null,
        record.headers(),
        record.leaderEpoch());
  }

  /** A record that has been converted, and had no fault. */
  static final class Converted extends ProxyRecord {
    private final MemorySegment[] page;
    private final int start;
    private final int size;

    /**
     * @param size of the binary row in the page, or 0 if the pushed filter left it out
     */
    Converted(ConsumerRecord<byte[], byte[]> record, MemorySegment[] page, int start, int size) {
      super(record);
      this.page = page;
      this.start = start;
      this.size = size;
    }

    /** Points a row at this record's, and tells whether it has one. */
    boolean show(BinaryRowData row) {
      row.pointTo(page, start, size);
      return size > 0;
    }
  }

  /** A poll's first record, by which the fetcher's thread sees how far the task has come. */
  static final class First extends ProxyRecord {
    private final ConsumerRecord<byte[], byte[]> record;
    private volatile boolean taken;

    First(ConsumerRecord<byte[], byte[]> record) {
      super(record);
      this.record = record;
    }

    ConsumerRecord<byte[], byte[]> take() {
      taken = true;
      return record;
    }

    boolean isTaken() {
      return taken;
    }
  }
}
