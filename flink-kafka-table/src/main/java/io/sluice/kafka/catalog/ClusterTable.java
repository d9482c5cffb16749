package io.sluice.kafka.catalog;

import static org.apache.flink.table.api.DataTypes.FIELD;

import java.util.List;
import java.util.Locale;
import org.apache.flink.table.api.DataTypes;

/** The tables that describe a cluster. {@link ClusterRows} gives their fields in this order. */
enum ClusterTable {
  PARTITIONS(
      FIELD("topic", DataTypes.STRING()),
      FIELD("partition", DataTypes.INT()),
      FIELD("leader", DataTypes.INT()),
      FIELD("replicas", DataTypes.ARRAY(DataTypes.INT())),
      FIELD("isr", DataTypes.ARRAY(DataTypes.INT())),
      FIELD("start_offset", DataTypes.BIGINT()),
      FIELD("end_offset", DataTypes.BIGINT())),
  CONSUMER_GROUPS(
      FIELD("group_id", DataTypes.STRING()),
      FIELD("topic", DataTypes.STRING()),
      FIELD("partition", DataTypes.INT()),
      FIELD("committed_offset", DataTypes.BIGINT()),
      FIELD("end_offset", DataTypes.BIGINT()),
      FIELD("lag", DataTypes.BIGINT()));

  private final List<DataTypes.Field> columns;

  ClusterTable(DataTypes.Field... columns) {
    this.columns = List.of(columns);
  }

  List<DataTypes.Field> columns() {
    return columns;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
