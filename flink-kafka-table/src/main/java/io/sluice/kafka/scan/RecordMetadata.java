package io.sluice.kafka.scan;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.core.filter.Column;
import io.sluice.core.row.MapTarget;
import io.sluice.core.row.Target;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.types.DataType;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;

/** The metadata columns that a record has, whatever its format. */
enum RecordMetadata {
  TOPIC("topic", DataTypes.STRING().notNull()),
  PARTITION("partition", DataTypes.INT().notNull()),
  HEADERS("headers", DataTypes.MAP(DataTypes.STRING(), DataTypes.BYTES()).notNull()),
  LEADER_EPOCH("leader-epoch", DataTypes.INT()),
  OFFSET("offset", DataTypes.BIGINT().notNull()),
  TIMESTAMP("timestamp", DataTypes.TIMESTAMP_LTZ(3).notNull()),
  TIMESTAMP_TYPE("timestamp-type", DataTypes.STRING().notNull()),
  TIMESTAMP_TYPE_ID("timestamp-type-id", DataTypes.INT().notNull());

  private final String key;
  private final DataType type;

  RecordMetadata(String key, DataType type) {
    this.key = key;
    this.type = type;
  }

  String key() {
    return key;
  }

  DataType type() {
    return type;
  }

  Column column() {
    return new Column.Metadata(key);
  }

  void copy(ConsumerRecord<byte[], byte[]> record, Target target) {
    switch (this) {
      case TOPIC -> setText(target, record.topic());
      case PARTITION -> target.setInteger(record.partition());
      case HEADERS -> copyHeaders(record, (MapTarget) target);
      case LEADER_EPOCH -> record.leaderEpoch().ifPresent(target::setInteger);
      case OFFSET -> target.setInteger(record.offset());
      case TIMESTAMP -> {
        if (!target.setTimestamp(record.timestamp(), 0)) {
          target.reject(Long.toString(record.timestamp()), "it lies after the year 9999");
        }
      }
      case TIMESTAMP_TYPE -> setText(target, record.timestampType().name);
      case TIMESTAMP_TYPE_ID -> target.setInteger(record.timestampType().id);
    }
  }

  private static void copyHeaders(ConsumerRecord<byte[], byte[]> record, MapTarget headers) {
    headers.begin();
    for (Header header : record.headers()) {
      setText(headers.key(), header.key());
      if (header.value() != null) {
        headers.value().setBytes(header.value(), 0, header.value().length);
      }
      headers.add();
    }
    headers.end();
  }

  private static void setText(Target target, String text) {
    byte[] bytes = text.getBytes(UTF_8);
    target.setBytes(bytes, 0, bytes.length);
  }
}
