package io.sluice.csv.sink;

import java.io.IOException;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.flink.streaming.api.functions.sink.filesystem.PartFileInfo;
import org.apache.flink.streaming.api.functions.sink.filesystem.rollingpolicies.CheckpointRollingPolicy;
import org.apache.flink.table.data.RowData;

/** Ends a part at each checkpoint, and before that once it is large or old enough. */
final class PartRolling extends CheckpointRollingPolicy<RowData, String> {
  private static final long serialVersionUID = 1L;

  /** Asking a file for its size is a system call, so large parts are not asked at every row. */
  private static final long BYTES_PER_ROW_UNASKED = 256 << 10;

  private final long maxBytes;
  private final long maxAgeMillis;
  private final long maxIdleMillis;
  private long rowsUntilAsking;

  PartRolling(long maxBytes, long maxAgeMillis, long maxIdleMillis) {
    this.maxBytes = maxBytes;
    this.maxAgeMillis = maxAgeMillis;
    this.maxIdleMillis = maxIdleMillis;
  }

  static PartRolling never() {
    return new PartRolling(Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE);
  }

  @Override
  public boolean shouldRollOnEvent(PartFileInfo<String> part, RowData row) throws IOException {
    if (--rowsUntilAsking > 0) {
      return false;
    }
    // At random, so that partitions which take turns are all asked.
    rowsUntilAsking = ThreadLocalRandom.current().nextLong(maxBytes / BYTES_PER_ROW_UNASKED + 1);
    return part.getSize() >= maxBytes;
  }

  @Override
  public boolean shouldRollOnProcessingTime(PartFileInfo<String> part, long now) {
    return now - part.getCreationTime() >= maxAgeMillis
        || now - part.getLastUpdateTime() >= maxIdleMillis;
  }
}
