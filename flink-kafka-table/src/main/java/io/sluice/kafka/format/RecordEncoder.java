package io.sluice.kafka.format;

import java.io.IOException;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/** Writes rows as keys or values, on one thread. */
@Internal
public interface RecordEncoder {
  /** The record's bytes, in an array of their own; null stands for a record without them. */
  byte @Nullable [] encode(RowData row, String topic) throws IOException;
}
