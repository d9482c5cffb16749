package io.sluice.query.dropped;

import java.time.ZoneId;
import java.util.List;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.operators.aggregate.window.LocalSlicingWindowAggOperator;
import org.apache.flink.table.runtime.operators.aggregate.window.buffers.RecordsWindowBuffer;
import org.apache.flink.table.runtime.operators.aggregate.window.buffers.WindowBuffer;
import org.apache.flink.table.runtime.operators.window.tvf.combines.RecordsCombiner;
import org.apache.flink.table.runtime.util.TimeWindowUtil;
import org.apache.flink.table.runtime.util.WindowKey;

/**
 * The buffer of a window aggregate's first phase. The {@link LocalSlicingWindowAggOperator} of
 * Flink 2.2 adds up the rows of a key and window even if they are late, and the second phase counts
 * the sum as one late row. This sends each row that may be late on by itself.
 */
final class UncombinedLateRows implements WindowBuffer {
  private static final String FACTORY = "windowBufferFactory";

  private final WindowBuffer buffer;
  private final RecordsCombiner combiner;
  private final ZoneId zone;
  private long watermark = Long.MIN_VALUE;

  /** Spares most rows the arithmetic of time zones. */
  private long firstOpenSlice = Long.MAX_VALUE;

  private UncombinedLateRows(WindowBuffer buffer, ZoneId zone) {
    this.buffer = buffer;
    this.zone = zone;
    combiner = (RecordsCombiner) LateRows.field(buffer, "combineFunction");
  }

  static void install(LocalSlicingWindowAggOperator operator) {
    if (LateRows.field(operator, FACTORY) instanceof RecordsWindowBuffer.LocalFactory stock) {
      LocalFactory wrapping =
          (owner, memory, bytes, runtime, output, zone) ->
              new UncombinedLateRows(
                  stock.create(owner, memory, bytes, runtime, output, zone), zone);
      try {
        FieldUtils.writeField(operator, FACTORY, wrapping, true);
      } catch (IllegalAccessException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  @Override
  public void addElement(RowData key, long sliceEnd, RowData row) throws Exception {
    if (sliceEnd < firstOpenSlice) {
      if (TimeWindowUtil.isWindowFired(sliceEnd, watermark, zone)) {
        combiner.combine(new WindowKey(sliceEnd, key), List.of(row).iterator());
        return;
      }
      firstOpenSlice = sliceEnd;
    }
    buffer.addElement(key, sliceEnd, row);
  }

  @Override
  public void advanceProgress(long progress) throws Exception {
    watermark = progress;
    firstOpenSlice = Long.MAX_VALUE;
    buffer.advanceProgress(progress);
  }

  @Override
  public void flush() throws Exception {
    buffer.flush();
  }

  @Override
  public void close() throws Exception {
    buffer.close();
  }
}
