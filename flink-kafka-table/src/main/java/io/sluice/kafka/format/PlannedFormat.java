package io.sluice.kafka.format;

import io.sluice.core.row.RowTarget;
import java.io.Serializable;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.types.logical.RowType;

/** One of Sluice's own formats, with its options. It must implement equals, and show no secret. */
@Internal
public interface PlannedFormat extends Serializable {
  /** Refuses, while the query is planned, a row type that this format cannot read or write. */
  void validate(RowType type, boolean writing);

  RecordDecoder decoder(RowTarget row);

  /**
   * @param type the row as the format knows it
   * @param positions where each of its fields stands in the rows given to the encoder
   */
  RecordEncoder encoder(RowType type, int[] positions);
}
