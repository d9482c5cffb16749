package io.sluice.core.scan;

import io.sluice.core.filter.Column;
import io.sluice.core.filter.Filter;
import io.sluice.core.filter.FilterTranslator;
import io.sluice.core.filter.TimeLiterals;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.abilities.SupportsAggregatePushDown;
import org.apache.flink.table.connector.source.abilities.SupportsFilterPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsLimitPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsProjectionPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsReadingMetadata;
import org.apache.flink.table.connector.source.abilities.SupportsWatermarkPushDown;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.expressions.AggregateExpression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** A table source that takes the planner's columns, filters, limit and watermark. */
@Internal
public abstract class PushDownSource
    implements ScanTableSource,
        SupportsProjectionPushDown,
        SupportsReadingMetadata,
        SupportsFilterPushDown,
        SupportsLimitPushDown,
        SupportsAggregatePushDown,
        SupportsWatermarkPushDown {

  private final ZoneId sessionZone;
  private ScanPlan plan;
  private @Nullable RowType counts;
  private @Nullable WatermarkStrategy<RowData> watermarks;

  protected PushDownSource(RowType physicalType, ZoneId sessionZone) {
    this.plan = ScanPlan.of(physicalType);
    this.sessionZone = sessionZone;
  }

  /** A source of the same table, with nothing pushed down. */
  protected abstract PushDownSource fresh();

  /**
   * What to read. Where watermarks are made in the source it has no filter, since a row that is
   * dropped early would no longer move event time.
   */
  protected final ScanPlan plan() {
    return watermarks == null ? plan : plan.withFilter(Filter.ALL);
  }

  protected final boolean hasWatermarks() {
    return watermarks != null;
  }

  protected final WatermarkStrategy<RowData> watermarks() {
    return watermarks == null ? WatermarkStrategy.noWatermarks() : watermarks;
  }

  @Override
  public final DynamicTableSource copy() {
    PushDownSource copy = fresh();
    copy.plan = plan;
    copy.counts = counts;
    copy.watermarks = watermarks;
    return copy;
  }

  @Override
  public boolean supportsNestedProjection() {
    return true;
  }

  @Override
  public final void applyProjection(int[][] projectedFields, DataType producedDataType) {
    plan = plan.project(projectedFields);
  }

  @Override
  public final void applyReadableMetadata(List<String> keys, DataType producedDataType) {
    plan = plan.withMetadata(List.copyOf(keys), (RowType) producedDataType.getLogicalType());
  }

  @Override
  public final Result applyFilters(List<ResolvedExpression> filters) {
    FilterTranslator translator =
        new FilterTranslator(plan.columns(), plan.producedType(), sessionZone, queryStart());
    List<ResolvedExpression> used = new ArrayList<>();
    for (ResolvedExpression expression : filters) {
      Filter filter = translator.translate(expression).restrictedTo(this::mayFilterOn);
      if (!filter.equals(Filter.ALL)) {
        used.add(translator.withoutMetadataColumns(expression));
        plan = plan.withFilter(Filter.and(List.of(plan.filter(), filter)));
      }
    }
    return Result.of(used, TimeLiterals.keepMillis(filters));
  }

  /** A time no later than the query's CURRENT_TIMESTAMP, or null to take no filter by that. */
  protected @Nullable Instant queryStart() {
    return null;
  }

  /** Whether dropping records by this column leaves the other rows as they are. */
  protected boolean mayFilterOn(Column column) {
    return true;
  }

  @Override
  public void applyLimit(long limit) {
    plan = plan.withLimit(limit);
  }

  /**
   * Takes a bare COUNT(*) in batch mode, for which the planner would have every column converted.
   */
  @Override
  public final boolean applyAggregates(
      List<int[]> groupingSets, List<AggregateExpression> aggregates, DataType producedDataType) {
    boolean onlyCounts =
        groupingSets.stream().allMatch(keys -> keys.length == 0)
            && aggregates.stream().allMatch(PushDownSource::countsRows);
    if (!onlyCounts
        || !mayCount()
        || !plan.filter().equals(Filter.ALL)
        || plan.limit() != ScanPlan.NO_LIMIT) {
      return false;
    }
    counts = (RowType) producedDataType.getLogicalType();
    plan = plan.project();
    return true;
  }

  /** By name, since the function's class is hidden in the planner's class loader. */
  private static boolean countsRows(AggregateExpression aggregate) {
    return aggregate.getFunctionDefinition().getClass().getSimpleName().equals("Count1AggFunction");
  }

  /**
   * Whether a step may follow the source: not if the planner is to set the source's parallelism.
   */
  protected abstract boolean mayCount();

  /** The scan's result, given the rows that {@link #plan} describes. */
  protected final DataStream<RowData> result(DataStream<RowData> rows) {
    return counts == null
        ? rows
        : rows.transform(
            "Count", InternalTypeInfo.of(counts), new RowCounter(counts.getFieldCount()));
  }

  @Override
  public final void applyWatermark(WatermarkStrategy<RowData> strategy) {
    watermarks = strategy;
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof PushDownSource that
        && table().equals(that.table())
        && plan.equals(that.plan)
        && Objects.equals(counts, that.counts)
        && Objects.equals(watermarks, that.watermarks);
  }

  @Override
  public final int hashCode() {
    return Objects.hash(table(), plan);
  }

  /** The value that tells this table from others. */
  protected abstract Object table();
}
