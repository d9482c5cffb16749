package io.sluice.bridge;

import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.table.data.conversion.DataStructureConverter;
import org.apache.flink.table.data.conversion.DataStructureConverters;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

/** Turns a changelog's row into its kind and an object of the user's class. */
final class RowToChange<T> extends RichMapFunction<Row, Tuple2<RowKind, T>> {
  private static final long serialVersionUID = 1L;

  private final Class<T> target;
  private final boolean singleValue;
  private final DataStructureConverter<Object, Object> rows;
  private final DataStructureConverter<Object, Object> elements;

  RowToChange(TypedTable typed, Class<T> target) {
    this.target = target;
    singleValue = TypedTable.isSingleValue(target);
    rows = DataStructureConverters.getConverter(typed.rowType());
    elements = DataStructureConverters.getConverter(typed.elementType());
  }

  @Override
  public void open(OpenContext context) {
    rows.open(getRuntimeContext().getUserCodeClassLoader());
    elements.open(getRuntimeContext().getUserCodeClassLoader());
  }

  @Override
  public Tuple2<RowKind, T> map(Row row) {
    Object element = singleValue ? row.getField(0) : elements.toExternal(rows.toInternal(row));
    return Tuple2.of(row.getKind(), target.cast(element));
  }
}
