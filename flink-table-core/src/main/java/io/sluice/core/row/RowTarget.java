package io.sluice.core.row;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * A ROW, or a whole record: {@link #begin}, set its {@link #fields}, {@link #end}. A row that the
 * query reads whole is built and stored. Otherwise its fields go straight to the output row.
 */
@Internal
public final class RowTarget extends Target {
  private static final BooleanSupplier NO_FILTER = () -> false;

  private final List<Target> fields;
  private final Target[] required;
  private final boolean stored;
  private final RowBuilder own;
  private final BooleanSupplier filteredOut;
  private boolean present;

  private RowTarget(
      Label label,
      RowBuilder parent,
      int field,
      RowBuilder own,
      List<Target> fields,
      BooleanSupplier filteredOut) {
    super(label, parent, field);
    this.own = own;
    this.stored = field >= 0;
    this.fields = List.copyOf(fields);
    this.required = fields.stream().filter(f -> !f.type().isNullable()).toArray(Target[]::new);
    this.filteredOut = filteredOut;
  }

  static RowTarget nested(Label label, RowBuilder parent, int field) {
    RowBuilder own = new RowBuilder(label.type().getChildren());
    List<Target> fields = new ArrayList<>();
    for (RowType.RowField child : ((RowType) label.type()).getFields()) {
      fields.add(Target.of(label.field(child.getName(), child.getType()), own, fields.size()));
    }
    return new RowTarget(label, parent, field, own, fields, NO_FILTER);
  }

  static RowTarget flattened(
      Label label, RowBuilder output, List<Target> fields, @Nullable BooleanSupplier filteredOut) {
    return new RowTarget(
        label, output, -1, output, fields, filteredOut == null ? NO_FILTER : filteredOut);
  }

  /** The row as declared, with the fields that are not read too. */
  public RowType rowType() {
    return (RowType) type();
  }

  /** The fields to convert, in declared order. A format passes over all others. */
  public List<Target> fields() {
    return fields;
  }

  public void begin() {
    if (stored) {
      own.begin();
    }
  }

  /**
   * Whether the pushed filter rules this row out. Ask once all fields that {@link #feedsFilter} are
   * set. If so, set no more and do not call {@link #end}, but still check that the record is whole.
   * Only a record's value ever says yes.
   */
  public boolean isFilteredOut() {
    return filteredOut.getAsBoolean();
  }

  public void end() {
    for (Target target : required) {
      target.requireValue();
    }
    if (stored) {
      own.finish();
      int at = row.reserve(field, own.size(), own.size());
      System.arraycopy(own.bytes(), 0, row.bytes(), at, own.size());
    } else {
      present = true;
    }
  }

  @Override
  public boolean isNull() {
    return stored ? super.isNull() : !present;
  }

  @Override
  public void clear() {
    if (stored) {
      super.clear();
    } else {
      present = false;
      fields.forEach(Target::clear);
    }
  }

  void forgetRow() {
    present = false;
  }
}
