package io.sluice.core.scan;

import io.sluice.core.filter.Column;
import io.sluice.core.filter.Filter;
import io.sluice.core.filter.FilterTranslator;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.runtime.topology.Result;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.abilities.SupportsFilterPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsLimitPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsProjectionPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsReadingMetadata;
import org.apache.flink.table.connector.source.abilities.SupportsWatermarkPushDown;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.expressions.ResolvedExpression;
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
        SupportsWatermarkPushDown {

  private final ZoneId sessionZone;
  private ScanPlan plan;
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
        new FilterTranslator(plan.columns(), plan.producedType(), sessionZone);
    List<ResolvedExpression> used = new ArrayList<>();
    for (ResolvedExpression expression : filters) {
      Filter filter = translator.translate(expression).restrictedTo(this::mayFilterOn);
      if (!filter.equals(Filter.ALL)) {
        used.add(expression);
        plan = plan.withFilter(Filter.and(List.of(plan.filter(), filter)));
      }
    }
    return Result.of(used, filters);
  }

  /** Whether dropping records by this column leaves the other rows as they are. */
  protected boolean mayFilterOn(Column column) {
    return true;
  }

  @Override
  public void applyLimit(long limit) {
    plan = plan.withLimit(limit);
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
        && Objects.equals(watermarks, that.watermarks);
  }

  @Override
  public final int hashCode() {
    return Objects.hash(table(), plan);
  }

  /** The value that tells this table from others. */
  protected abstract Object table();
}
