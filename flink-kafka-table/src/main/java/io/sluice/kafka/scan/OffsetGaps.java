package io.sluice.kafka.scan;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.annotation.Internal;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;

/**
 * Moves a reader past the transaction markers and aborted records at a partition's end. Flink keeps
 * only the offset after the last record; once retention took what follows, that would look like
 * lost data. So this adds a stand-in record at the last such offset, which gives no row.
 */
@Internal
public final class OffsetGaps implements ScanInterceptor {
  private static final byte[] STAND_IN = {};

  private final Map<TopicPartition, Long> reached = new HashMap<>();

  static boolean isStandIn(ConsumerRecord<byte[], byte[]> record) {
    return record.value() == STAND_IN;
  }

  @Override
  public ConsumerRecords<byte[], byte[]> onConsume(ConsumerRecords<byte[], byte[]> polled) {
    Map<TopicPartition, List<ConsumerRecord<byte[], byte[]>>> all = new HashMap<>();
    polled.partitions().forEach(partition -> all.put(partition, polled.records(partition)));
    polled
        .nextOffsets()
        .forEach(
            (partition, next) -> {
              List<ConsumerRecord<byte[], byte[]>> records = polled.records(partition);
              long last = next.offset() - 1;
              Long before = reached.put(partition, last);
              if (records.isEmpty()
                  ? last >= 0 && !Objects.equals(before, last)
                  : records.get(records.size() - 1).offset() < last) {
                records = new ArrayList<>(records);
                records.add(
                    new ConsumerRecord<>(
                        partition.topic(), partition.partition(), last, STAND_IN, STAND_IN));
                all.put(partition, records);
              }
            });
    return new ConsumerRecords<>(all, polled.nextOffsets());
  }
}
