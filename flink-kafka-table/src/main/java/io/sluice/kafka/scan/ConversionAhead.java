package io.sluice.kafka.scan;

import static java.util.Objects.requireNonNull;

import io.sluice.core.row.RowAssembler;
import io.sluice.core.scan.BrokenRecordException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.flink.annotation.Internal;
import org.apache.flink.core.memory.MemorySegment;
import org.apache.flink.core.memory.MemorySegmentFactory;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Converts records on the fetcher's thread for as long as the task has not come to the poll before.
 * So the two threads share the work by themselves, and a quiet stream waits for nothing. A record
 * with a fault, or with other than one row, is left to the task, which alone reports and counts.
 */
@Internal
public final class ConversionAhead implements ScanInterceptor {
  /** Bounds the rows of one poll, which can be far larger than their records. */
  static final int MAX_BYTES = 4 << 20;

  private static final String CONVERTER = "sluice.converter";
  private static final int PAGE_BYTES = 64 << 10;

  private @Nullable RecordConverter tasksConverter;
  private @Nullable RecordConverter twin;
  private ProxyRecord.@Nullable First lastPoll;
  private MemorySegment[] page = {MemorySegmentFactory.wrap(new byte[0])};
  private int pageUsed;
  private long bytesLeft;

  /** Kafka makes an interceptor by its class, so the converter travels as a property. */
  static void addTo(Properties consumer, RecordConverter converter) {
    ScanInterceptor.append(consumer, ConversionAhead.class);
    consumer.put(CONVERTER, converter);
  }

  @Override
  public void configure(Map<String, ?> settings) {
    tasksConverter = (RecordConverter) settings.get(CONVERTER);
  }

  @Override
  public ConsumerRecords<byte[], byte[]> onConsume(ConsumerRecords<byte[], byte[]> polled) {
    ProxyRecord.First before = lastPoll;
    bytesLeft = MAX_BYTES;
    Map<TopicPartition, List<ConsumerRecord<byte[], byte[]>>> all = new LinkedHashMap<>();
    for (TopicPartition partition : polled.partitions()) {
      List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>(polled.records(partition));
      int at = 0;
      if (lastPoll == before && !records.isEmpty()) {
        lastPoll = new ProxyRecord.First(records.get(0));
        records.set(at++, lastPoll);
      }
      for (; at < records.size() && before != null && !before.isTaken() && bytesLeft > 0; at++) {
        records.set(at, convert(records.get(at)));
      }
      all.put(partition, records);
    }
    return new ConsumerRecords<>(all, polled.nextOffsets());
  }

  private ConsumerRecord<byte[], byte[]> convert(ConsumerRecord<byte[], byte[]> record) {
    if (twin == null) {
      twin = requireNonNull(tasksConverter).twin();
    }
    try {
      if (OffsetGaps.isStandIn(record) || twin.open(record) != 1) {
        return record;
      }
      RowAssembler row = twin.nextRow(record);
      if (row.worstFault() != null) {
        return record;
      }
      return row.wasFilteredOut()
          ? new ProxyRecord.Converted(record, page, 0, 0)
          : store(record, row.finish());
    } catch (BrokenRecordException | IOException forTheTask) {
      return record;
    }
  }

  private ProxyRecord store(ConsumerRecord<byte[], byte[]> record, BinaryRowData row) {
    int size = row.getSizeInBytes();
    if (size > page[0].size() - pageUsed) {
      int pageBytes = size > PAGE_BYTES / 8 ? size : PAGE_BYTES;
      page = new MemorySegment[] {MemorySegmentFactory.wrap(new byte[pageBytes])};
      pageUsed = 0;
      bytesLeft -= pageBytes;
    }
    int start = pageUsed;
    System.arraycopy(row.getSegments()[0].getArray(), 0, page[0].getArray(), start, size);
    pageUsed += size;
    return new ProxyRecord.Converted(record, page, start, size);
  }
}
