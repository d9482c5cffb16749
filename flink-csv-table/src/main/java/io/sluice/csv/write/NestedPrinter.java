package io.sluice.csv.write;

import io.sluice.csv.options.Spelling;
import io.sluice.csv.text.BracketList;
import io.sluice.csv.text.Elements;
import io.sluice.csv.text.Token;
import java.util.List;
import java.util.Objects;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;

/** Appends an ARRAY, ROW or MAP value: see {@link Elements}. */
final class NestedPrinter {
  private final LogicalType type;
  private final Token delimiter;
  private final Token nullLiteral;
  private final Quoting quoting;
  private final List<LogicalType> partTypes;
  private final List<ValuePrinter> parts;
  private final List<ArrayData.ElementGetter> getters;
  private final GenericRowData holder = new GenericRowData(1);

  NestedPrinter(LogicalType type, Spelling spelling, boolean markIsOpen) {
    this.type = type;
    delimiter = new Token(spelling.elementDelimiter());
    nullLiteral = new Token(Objects.requireNonNullElse(spelling.nullLiteral(), ""));
    quoting = Quoting.ofElements(spelling);
    partTypes =
        type.is(LogicalTypeRoot.MULTISET)
            ? List.of(type.getChildren().get(0), new IntType())
            : type.getChildren();
    parts = partTypes.stream().map(part -> new ValuePrinter(part, spelling, markIsOpen)).toList();
    getters =
        partTypes.stream().map(part -> ArrayData.createElementGetter(part.copy(true))).toList();
  }

  void print(RowData row, int field, Output out) {
    int start = out.size();
    int count = 0;
    if (type.is(LogicalTypeRoot.ROW)) {
      RowData value = row.getRow(field, parts.size());
      for (; count < parts.size(); count++) {
        printPart(value, count, count, out);
      }
    } else {
      List<ArrayData> arrays =
          type.is(LogicalTypeRoot.ARRAY)
              ? List.of(row.getArray(field))
              : List.of(row.getMap(field).keyArray(), row.getMap(field).valueArray());
      for (; count < arrays.get(0).size() * arrays.size(); count++) {
        int part = count % arrays.size();
        holder.setField(
            0, getters.get(part).getElementOrNull(arrays.get(part), count / arrays.size()));
        printPart(holder, 0, count, out);
      }
    }
    if (count == 0) {
      out.add(Elements.NONE);
    } else if (count == 1
        && (out.size() == start || nullLiteral.is(out.bytes(), start, out.size()))) {
      out.endAt(start);
      out.add(Elements.ONE_NULL);
    }
  }

  private void printPart(RowData row, int field, int index, Output out) {
    if (index > 0) {
      out.add(delimiter);
    }
    int start = out.size();
    if (row.isNullAt(field)) {
      out.add(nullLiteral);
      return;
    }
    parts.get(index % parts.size()).print(row, field, out);
    if (quoting.isNeeded(out, start)
        || Elements.NONE.is(out.bytes(), start, out.size())
        || Elements.ONE_NULL.is(out.bytes(), start, out.size())
        || (index == 0 && type.is(LogicalTypeRoot.ARRAY) && BracketList.opens(out.bytes()[start]))
        || Elements.DUMPED_NULL.is(out.bytes(), start, out.size())) {
      quoting.enclose(out, start, false);
    }
  }
}
