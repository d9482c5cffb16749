package io.sluice.kafka.avro;

import org.apache.flink.table.data.RowData;

/** Writes one field of a row, which is not NULL, as the Avro type that it was planned for. */
@FunctionalInterface
interface ValueWriter {
  void write(RowData row, int at, AvroOutput out);
}
