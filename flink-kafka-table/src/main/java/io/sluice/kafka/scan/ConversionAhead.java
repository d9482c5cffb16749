package io.sluice.kafka.scan;

import static java.util.Objects.requireNonNull;

import io.sluice.core.row.RowAssembler;
import io.sluice.core.scan.BrokenRecordException;
import java.io.IOException;
import org.apache.flink.core.memory.MemorySegment;
import org.apache.flink.core.memory.MemorySegmentFactory;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Converts records on the fetcher's thread for as long as the task has not come to the batch
 * before. So the two threads share the work by themselves, and a quiet stream waits for nothing. A
 * record with a fault, or with other than one row, is left to the task, which alone reports and
 * counts.
 */
final class ConversionAhead {
  /** Bounds the rows of one batch, which can be far larger than their records. */
  static final int MAX_BYTES = 4 << 20;

  private static final int PAGE_BYTES = 64 << 10;

  private final RecordConverter tasksConverter;
  private @Nullable RecordConverter twin;
  private @Nullable Batch lastBatch;
  private MemorySegment[] page = {MemorySegmentFactory.wrap(new byte[0])};
  private int pageUsed;
  private long bytesLeft;

  ConversionAhead(RecordConverter tasksConverter) {
    this.tasksConverter = tasksConverter;
  }

  void convert(Batch batch) {
    if (batch.records() == 0 || !tasksConverter.canHaveTwin()) {
      return;
    }
    Batch before = lastBatch;
    lastBatch = batch;
    bytesLeft = MAX_BYTES;
    for (Batch.Slice slice : batch.slices()) {
      for (int index = 0; index < slice.records.size(); index++) {
        if (before == null || before.isTaken() || bytesLeft <= 0) {
          return;
        }
        convert(slice, index);
      }
    }
  }

  private void convert(Batch.Slice slice, int index) {
    ConsumerRecord<byte[], byte[]> record = requireNonNull(slice.records.get(index));
    RowAssembler row = soundRow(record);
    if (row == null) {
      return;
    }
    int size = row.wasFilteredOut() ? 0 : store(row.finish());
    if (slice.converted == null) {
      slice.converted = new ConvertedRows(slice.records.size());
    }
    slice.converted.set(index, record, page, pageUsed - size, size);
    slice.records.set(index, null);
  }

  private @Nullable RowAssembler soundRow(ConsumerRecord<byte[], byte[]> record) {
    if (twin == null) {
      twin = tasksConverter.twin();
    }
    try {
      if (twin.open(record) != 1) {
        return null;
      }
      RowAssembler row = twin.nextRow(record);
      return row.worstFault() == null && twin.furtherRows(record) == 0 ? row : null;
    } catch (BrokenRecordException | IOException | RuntimeException forTheTask) {
      return null;
    }
  }

  /** Puts the row at the end of the page, and gives its size. */
  private int store(BinaryRowData row) {
    int size = row.getSizeInBytes();
    if (size > page[0].size() - pageUsed) {
      int pageBytes = size > PAGE_BYTES / 8 ? size : PAGE_BYTES;
      page = new MemorySegment[] {MemorySegmentFactory.wrap(new byte[pageBytes])};
      pageUsed = 0;
      bytesLeft -= pageBytes;
    }
    System.arraycopy(row.getSegments()[0].getArray(), 0, page[0].getArray(), pageUsed, size);
    pageUsed += size;
    return size;
  }
}
