package io.sluice.kafka.scan;

import static java.util.Objects.requireNonNull;

import io.sluice.core.filter.Column;
import io.sluice.core.scan.ScanPlan;
import io.sluice.kafka.table.RecordLayout;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.data.utils.ProjectedRowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.Collector;
import org.apache.flink.util.IterableUtils;
import org.jspecify.annotations.Nullable;

/**
 * Reduces an upsert table's records to each key's latest row, for batch mode, which takes no
 * changelog. Flink sorts the records by key first, and spills them as it must.
 */
final class LatestPerKey extends KeyedProcessFunction<RowData, RowData, RowData> {
  private static final long serialVersionUID = 1L;

  private final RowType inputType;
  private final int[] outputFields;
  private final int partition;
  private final int offset;
  private final int timestamp;
  private transient @Nullable MapState<Integer, RowData> lastByPartition;

  private LatestPerKey(ScanPlan input, int outputArity) {
    inputType = input.producedType();
    outputFields = IntStream.range(0, outputArity).toArray();
    partition = input.columns().indexOf(RecordMetadata.PARTITION.column());
    offset = input.columns().indexOf(RecordMetadata.OFFSET.column());
    timestamp = input.columns().indexOf(RecordMetadata.TIMESTAMP.column());
  }

  /** The plan with the key and the records' positions behind the columns that it has. */
  static ScanPlan widen(ScanPlan plan, RecordLayout.Part key) {
    ScanPlan wider = plan;
    for (int column : key.columns()) {
      wider = wider.including(Column.Physical.of(column), plan.physicalType().getTypeAt(column));
    }
    for (RecordMetadata metadata :
        List.of(RecordMetadata.PARTITION, RecordMetadata.OFFSET, RecordMetadata.TIMESTAMP)) {
      wider = wider.including(metadata.column(), metadata.type().getLogicalType());
    }
    return wider;
  }

  /**
   * @param input the widened plan that the records were read by
   */
  static SingleOutputStreamOperator<RowData> apply(
      DataStream<RowData> records, ScanPlan input, RecordLayout.Part key, RowType output) {
    int[] keyFields =
        key.columns().stream()
            .mapToInt(c -> input.columns().indexOf(Column.Physical.of(c)))
            .toArray();
    return records
        .keyBy(
            new KeyOf(keyFields, new RowDataSerializer(key.type())),
            InternalTypeInfo.of(key.type()))
        .process(new LatestPerKey(input, output.getFieldCount()), InternalTypeInfo.of(output))
        .name("LatestPerKey");
  }

  @Override
  public void open(OpenContext context) {
    lastByPartition =
        getRuntimeContext()
            .getMapState(
                new MapStateDescriptor<>("last", Types.INT, InternalTypeInfo.of(inputType)));
  }

  @Override
  public void processElement(RowData row, Context context, Collector<RowData> out)
      throws Exception {
    MapState<Integer, RowData> state = requireNonNull(lastByPartition);
    RowData last = state.get(row.getInt(partition));
    if (last == null || last.getLong(offset) <= row.getLong(offset)) {
      state.put(row.getInt(partition), ((BinaryRowData) row).copy());
    }
    if (last == null) {
      context.timerService().registerEventTimeTimer(Long.MAX_VALUE);
    }
  }

  /** A key stands in several partitions once their count has changed; then the later time wins. */
  @Override
  public void onTimer(long time, OnTimerContext context, Collector<RowData> out) throws Exception {
    RowData latest =
        Collections.max(
            IterableUtils.toStream(requireNonNull(lastByPartition).values()).toList(),
            Comparator.<RowData, TimestampData>comparing(row -> row.getTimestamp(timestamp, 3))
                .thenComparingInt(row -> row.getInt(partition)));
    if (latest.getRowKind() != RowKind.DELETE) {
      latest.setRowKind(RowKind.INSERT);
      out.collect(ProjectedRowData.from(outputFields).replaceRow(latest));
    }
  }

  private static final class KeyOf implements KeySelector<RowData, RowData> {
    private static final long serialVersionUID = 1L;

    private final int[] fields;
    private final RowDataSerializer serializer;

    KeyOf(int[] fields, RowDataSerializer serializer) {
      this.fields = fields;
      this.serializer = serializer;
    }

    @Override
    public RowData getKey(RowData row) {
      BinaryRowData key =
          serializer.toBinaryRow(ProjectedRowData.from(fields).replaceRow(row)).copy();
      key.setRowKind(RowKind.INSERT);
      return key;
    }
  }
}
