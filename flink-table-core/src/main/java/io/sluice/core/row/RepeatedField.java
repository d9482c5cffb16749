package io.sluice.core.row;

import io.sluice.core.filter.Column;
import io.sluice.core.scan.ScanPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalType;

/**
 * A nested field that the output has beside the whole ROW that holds it, as when the planner merges
 * two scans. The ROW is converted once, and the field is copied out of it.
 */
final class RepeatedField {
  private final RowBuilder output;
  private final RowData.FieldGetter[] steps;
  private final Consumer<Object> setter;

  private RepeatedField(ScanPlan plan, RowBuilder output, int slot, int holder) {
    this.output = output;
    List<Integer> path = ((Column.Physical) plan.columns().get(slot)).path();
    int depth = ((Column.Physical) plan.columns().get(holder)).path().size();
    steps = new RowData.FieldGetter[path.size() - depth + 1];
    LogicalType type = plan.producedType();
    for (int step = 0; step < steps.length; step++) {
      int field = step == 0 ? holder : path.get(depth + step - 1);
      type = type.getChildren().get(field);
      steps[step] = RowData.createFieldGetter(type.copy(true), field);
    }
    String name = plan.producedType().getFieldNames().get(slot);
    setter =
        Target.of(new Label(name, name, type, false, new Faults()), output, slot).internalSetter();
  }

  static RepeatedField[] allOf(ScanPlan plan, RowBuilder output) {
    List<RepeatedField> repeated = new ArrayList<>();
    List<Column> columns = plan.columns();
    for (int slot = 0; slot < columns.size(); slot++) {
      if (columns.get(slot) instanceof Column.Physical column && column.path().size() > 1) {
        int holder = column.outermostIn(columns);
        if (holder != slot) {
          repeated.add(new RepeatedField(plan, output, slot, holder));
        }
      }
    }
    return repeated.toArray(RepeatedField[]::new);
  }

  void copy() {
    Object value = output.view();
    for (int step = 0; step < steps.length && value != null; step++) {
      value = steps[step].getFieldOrNull((RowData) value);
    }
    if (value != null) {
      setter.accept(value);
    }
  }
}
