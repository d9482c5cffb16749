package io.sluice.kafka.scan;

import io.sluice.core.filter.Column;
import io.sluice.core.filter.Filter;
import io.sluice.core.filter.RowFilter;
import java.util.List;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.VarCharType;
import org.apache.kafka.common.TopicPartition;

/**
 * The offsets and record times, all inclusive, outside which no record of a partition can pass a
 * filter. This is a pure function of the filter; {@link OffsetResolver} asks the broker.
 */
record Bounds(long firstOffset, long lastOffset, long firstTime, long lastTime) {
  static final Bounds ALL = new Bounds(0, Long.MAX_VALUE, Long.MIN_VALUE, Long.MAX_VALUE);

  private static final Bounds NONE = new Bounds(Long.MAX_VALUE, -1, Long.MAX_VALUE, Long.MIN_VALUE);
  private static final List<Column> PLACE =
      List.of(RecordMetadata.TOPIC.column(), RecordMetadata.PARTITION.column());
  private static final RowType PLACE_TYPE = RowType.of(VarCharType.STRING_TYPE, new IntType());

  static Bounds of(Filter filter, TopicPartition partition) {
    if (filter instanceof Filter.And and) {
      return and.parts().stream().map(part -> of(part, partition)).reduce(ALL, Bounds::intersect);
    } else if (filter instanceof Filter.Or or) {
      return or.parts().stream()
          .map(part -> of(part, partition))
          .filter(bounds -> !bounds.isEmpty())
          .reduce(NONE, Bounds::span);
    } else if (filter instanceof Filter.Compare test) {
      if (test.column().equals(RecordMetadata.OFFSET.column())) {
        return new Bounds(
            Math.max(0, test.lowest(0)), test.highest(0), ALL.firstTime, ALL.lastTime);
      } else if (test.column().equals(RecordMetadata.TIMESTAMP.column())) {
        return new Bounds(ALL.firstOffset, ALL.lastOffset, test.lowest(0), test.highest(0));
      }
    }
    RowData place =
        GenericRowData.of(StringData.fromString(partition.topic()), partition.partition());
    return RowFilter.compile(filter, PLACE, PLACE_TYPE).test(place) ? ALL : NONE;
  }

  boolean isEmpty() {
    return firstOffset > lastOffset || firstTime > lastTime;
  }

  private Bounds intersect(Bounds other) {
    return new Bounds(
        Math.max(firstOffset, other.firstOffset),
        Math.min(lastOffset, other.lastOffset),
        Math.max(firstTime, other.firstTime),
        Math.min(lastTime, other.lastTime));
  }

  private Bounds span(Bounds other) {
    return new Bounds(
        Math.min(firstOffset, other.firstOffset),
        Math.max(lastOffset, other.lastOffset),
        Math.min(firstTime, other.firstTime),
        Math.max(lastTime, other.lastTime));
  }
}
