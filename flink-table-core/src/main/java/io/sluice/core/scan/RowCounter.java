package io.sluice.core.scan;

import java.util.Collections;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;

/** Gives the count of its rows once they have ended, in each of its columns. */
final class RowCounter extends AbstractStreamOperator<RowData>
    implements OneInputStreamOperator<RowData, RowData>, BoundedOneInput {
  private static final long serialVersionUID = 1L;

  private final int columns;
  private long count;

  RowCounter(int columns) {
    this.columns = columns;
  }

  @Override
  public void processElement(StreamRecord<RowData> row) {
    count++;
  }

  @Override
  public void endInput() {
    output.collect(
        new StreamRecord<>(GenericRowData.of(Collections.nCopies(columns, count).toArray())));
  }
}
