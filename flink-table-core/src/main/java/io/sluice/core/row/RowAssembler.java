package io.sluice.core.row;

import io.sluice.core.filter.Column;
import io.sluice.core.filter.Filter;
import io.sluice.core.filter.RowFilter;
import io.sluice.core.scan.OnError;
import io.sluice.core.scan.ScanPlan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/**
 * Makes a scan's output rows. It hands out a {@link Target} for each field that must be converted:
 * those that the query reads, and those that the bad-record policy checks. For each row, call
 * {@link #begin}, fill metadata, key and value in that order, and pass this to the scan's gate.
 */
@Internal
public final class RowAssembler {
  private final ScanPlan plan;
  private final OnError onError;
  private final RowBuilder output;
  private final Faults faults = new Faults();
  private final Predicate<RowData> filter;
  private final Set<Column> filterColumns;
  private final RepeatedField[] repeated;
  private RowBuilder[] discarded = {};
  private RowTarget[] flattened = {};
  private Target[] requiredByFilter = {};
  private boolean filteredOut;

  public RowAssembler(ScanPlan plan, OnError onError) {
    this.plan = plan;
    this.onError = onError;
    output = new RowBuilder(plan.producedType().getChildren());
    Filter pushed = onError.checksEveryColumn() ? Filter.ALL : plan.filter();
    filter = RowFilter.compile(pushed, plan.columns(), plan.producedType());
    filterColumns = pushed.columns();
    repeated = RepeatedField.allOf(plan, output);
  }

  /**
   * The target for a record's value, or for any other group of physical columns.
   *
   * @param type the row as the format knows it
   * @param columns for each of its fields the table's physical column, or -1 to pass over it
   */
  public RowTarget valueColumns(RowType type, int[] columns) {
    return root(type, columns, false);
  }

  /** As {@link #valueColumns}, for a record's key. */
  public RowTarget keyColumns(RowType type, int[] columns) {
    return root(type, columns, true);
  }

  /** The target of a metadata column, or null if the query does not read it. */
  public @Nullable Target metadata(String key) {
    int slot = plan.columns().indexOf(new Column.Metadata(key));
    if (slot < 0) {
      return null;
    }
    RowType.RowField field = plan.producedType().getFields().get(slot);
    return Target.of(new Label(key, field.getName(), field.getType(), false, faults), output, slot);
  }

  public void begin() {
    output.begin();
    faults.clear();
    filteredOut = false;
    for (RowBuilder builder : discarded) {
      builder.begin();
    }
    for (RowTarget target : flattened) {
      target.forgetRow();
    }
  }

  public void setRowKind(RowKind kind) {
    output.view().setRowKind(kind);
  }

  public boolean wasFilteredOut() {
    return filteredOut;
  }

  public @Nullable BadValue worstFault() {
    return faults.worst();
  }

  /** The row, which the next {@link #begin} overwrites. */
  public BinaryRowData finish() {
    for (RepeatedField field : repeated) {
      field.copy();
    }
    return output.finish();
  }

  private RowTarget root(RowType type, int[] columns, boolean key) {
    List<Target> fields = new ArrayList<>();
    for (int i = 0; i < columns.length; i++) {
      if (columns[i] >= 0) {
        String column = plan.physicalType().getFieldNames().get(columns[i]);
        Label label =
            new Label(type.getFieldNames().get(i), column, type.getTypeAt(i), key, faults);
        plan(label, Column.Physical.of(columns[i])).ifPresent(fields::add);
      }
    }
    Label label = new Label("", "", type, key, faults);
    return RowTarget.flattened(label, output, fields, key ? null : this::testFilter);
  }

  private Optional<Target> plan(Label label, Column.Physical column) {
    int slot = plan.columns().indexOf(column);
    Target target;
    if (slot >= 0) {
      target = Target.of(label, output, slot);
    } else if (label.type() instanceof RowType rowType) {
      List<Target> fields = new ArrayList<>();
      for (int i = 0; i < rowType.getFieldCount(); i++) {
        Label child = label.field(rowType.getFieldNames().get(i), rowType.getTypeAt(i));
        plan(child, column.field(i)).ifPresent(fields::add);
      }
      if (fields.isEmpty() && !mustCheck(label)) {
        return Optional.empty();
      }
      RowTarget row = RowTarget.flattened(label, output, fields, null);
      flattened = append(flattened, row);
      target = row;
    } else if (mustCheck(label)) {
      RowBuilder scratch = new RowBuilder(List.of(label.type()));
      discarded = append(discarded, scratch);
      target = Target.of(label, scratch, 0);
    } else {
      return Optional.empty();
    }
    if (filterColumns.stream().anyMatch(column::contains)) {
      target.markFeedsFilter();
      if (!label.type().isNullable()) {
        requiredByFilter = append(requiredByFilter, target);
      }
    }
    return Optional.of(target);
  }

  /** Whether a bad value here decides the row's fate even when the query does not read it. */
  private boolean mustCheck(Label label) {
    return onError.checksEveryColumn()
        || (onError == OnError.NULL && (label.key() || canDropRow(label.type())));
  }

  private static boolean canDropRow(LogicalType type) {
    return LogicalTypeChecks.hasNested(
        type, t -> !t.isNullable() || t.isAnyOf(LogicalTypeRoot.MAP, LogicalTypeRoot.MULTISET));
  }

  private boolean testFilter() {
    // A bad value looks like NULL to the filter, and must not go unreported for that.
    if (filter.test(output.view()) || faults.mark() > 0) {
      return false;
    }
    for (Target target : requiredByFilter) {
      if (target.isNull()) {
        return false;
      }
    }
    filteredOut = true;
    return true;
  }

  private static <T> T[] append(T[] array, T element) {
    T[] longer = Arrays.copyOf(array, array.length + 1);
    longer[array.length] = element;
    return longer;
  }
}
