package io.sluice.query.dropped;

import static java.util.Objects.requireNonNull;

import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.metrics.Counter;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.generated.GeneratedRecordComparator;
import org.apache.flink.table.runtime.operators.sort.RowTimeSortOperator;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.jspecify.annotations.Nullable;

/** ORDER BY event time. The {@link RowTimeSortOperator} of Flink 2.2 drops late rows uncounted. */
final class CountingSort extends RowTimeSortOperator {
  private static final long serialVersionUID = 1L;

  private final int timeColumn;
  private transient @Nullable ValueState<?> lastTimeEmitted;
  private transient @Nullable Counter late;

  @SuppressWarnings("unchecked")
  CountingSort(RowTimeSortOperator sort) {
    super(
        (InternalTypeInfo<RowData>) LateRows.field(sort, "inputRowType"),
        (int) LateRows.field(sort, "rowTimeIdx"),
        (GeneratedRecordComparator) LateRows.field(sort, "gComparator"));
    timeColumn = (int) LateRows.field(sort, "rowTimeIdx");
  }

  @Override
  public void open() throws Exception {
    super.open();
    lastTimeEmitted = (ValueState<?>) LateRows.field(this, "lastTriggeringTsState");
    late = getMetricGroup().counter(ReportingFactory.METRIC);
  }

  @Override
  public void processElement(StreamRecord<RowData> row) throws Exception {
    if (requireNonNull(lastTimeEmitted).value() instanceof Long time
        && row.getValue().getLong(timeColumn) <= time) {
      requireNonNull(late).inc();
    } else {
      super.processElement(row);
    }
  }
}
