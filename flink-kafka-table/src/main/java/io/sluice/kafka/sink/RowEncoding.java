package io.sluice.kafka.sink;

import java.io.Serializable;
import java.util.List;
import org.apache.flink.connector.kafka.sink.KafkaPartitioner;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/**
 * How rows become records.
 *
 * @param metadataKeys the metadata columns, which follow the physical ones in each row
 */
record RowEncoding(
    WriteFormat.@Nullable Encoders key,
    WriteFormat.Encoders value,
    boolean upsert,
    int physicalColumns,
    List<String> metadataKeys,
    @Nullable KafkaPartitioner<RowData> partitioner)
    implements Serializable {

  static final String TOPIC = "topic";
  static final String HEADERS = "headers";
  static final String TIMESTAMP = "timestamp";

  /** Where a metadata column stands in each row, or -1. */
  int positionOf(String metadataKey) {
    int index = metadataKeys.indexOf(metadataKey);
    return index < 0 ? -1 : physicalColumns + index;
  }
}
