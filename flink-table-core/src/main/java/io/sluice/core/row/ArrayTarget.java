package io.sluice.core.row;

import org.apache.flink.annotation.Internal;
import org.apache.flink.table.types.logical.LogicalType;

/**
 * An ARRAY: {@link #begin}, set the {@link #element} and {@link #add} it for each, {@link #end}.
 */
@Internal
public final class ArrayTarget extends Target {
  private final ArrayBuilder elements;
  private final Target element;
  private final boolean required;

  ArrayTarget(Label label, RowBuilder row, int field) {
    super(label, row, field);
    LogicalType elementType = label.type().getChildren().get(0);
    elements = new ArrayBuilder(elementType);
    element = Target.of(label.element(elementType, false), elements.element(), 0);
    required = !elementType.isNullable();
  }

  public Target element() {
    return element;
  }

  public void begin() {
    elements.begin();
  }

  public void add() {
    if (required) {
      element.requireValue();
    }
    elements.add();
  }

  public void end() {
    if (elements.overflowed()) {
      rejectAsTooLarge();
      return;
    }
    int size = elements.size();
    int at = row.reserve(field, size, size);
    elements.writeTo(row.bytes(), at);
  }
}
