package io.sluice.kafka.format;

import io.sluice.core.row.RowTarget;
import org.apache.flink.annotation.Internal;

/** A decoder of one of Sluice's own formats, whose rows depend on their record alone. */
@Internal
public interface PlannedDecoder extends RecordDecoder {
  /**
   * The same decoder for another thread and target. It never waits: a record that it would have to
   * ask a server about is broken to it. Any thread may call this.
   */
  RecordDecoder twin(RowTarget row);
}
