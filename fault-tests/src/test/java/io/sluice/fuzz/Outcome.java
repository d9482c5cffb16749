package io.sluice.fuzz;

import io.sluice.core.row.BadValue;
import io.sluice.core.row.RowAssembler;
import io.sluice.testing.RandomData;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.RowType;

/**
 * What becomes of one row under {@code scan.on-error} = {@code null}.
 *
 * @param values as {@link RandomData#plain} shows them; null if the row is skipped
 */
record Outcome(Object values, boolean hasBadValue) {
  static Outcome actual(RowAssembler row, RowType type) {
    BadValue fault = row.worstFault();
    boolean dropped = fault != null && fault.dropsRow();
    return new Outcome(dropped ? null : RandomData.plain(row.finish(), type), fault != null);
  }

  /** What the rules for every table make of a record. */
  static Outcome expected(Node record, RowType type) {
    Rules rules = new Rules();
    Object values = rules.apply(record, type);
    return new Outcome(rules.dropped ? null : values, rules.bad);
  }

  static void requireEqual(Object actual, Object expected, Object input) {
    if (!Objects.equals(actual, expected)) {
      throw new AssertionError("Got " + actual + ", expected " + expected + ", for " + input);
    }
  }

  private static final class Rules {
    boolean bad;
    boolean dropped;

    Object apply(Node given, LogicalType type) {
      boolean missing = given != null && given.quoted() && TextOracle.isMissing(given.text(), type);
      Node node = missing ? null : given;
      Object value = node == null ? null : convert(node, type);
      bad |= value == null && (node != null || !type.isNullable());
      dropped |= value == null && !type.isNullable();
      return value;
    }

    private Object convert(Node node, LogicalType type) {
      if (type instanceof RowType row) {
        return node.fields() == null
            ? null
            : row.getFields().stream()
                .map(field -> apply(node.fields().get(field.getName()), field.getType()))
                .toList();
      } else if (type instanceof ArrayType array) {
        return node.elements() == null
            ? null
            : node.elements().stream().map(item -> apply(item, array.getElementType())).toList();
      } else if (type instanceof MapType map) {
        return node.fields() == null ? null : entries(node.fields(), map);
      } else if (type.is(LogicalTypeFamily.TIMESTAMP) && node.elements() != null) {
        return TextOracle.timeOfParts(node.elements())
            .flatMap(text -> TextOracle.value(text, type))
            .orElse(null);
      }
      return type.is(LogicalTypeRoot.VARBINARY) && !node.quoted()
          ? null
          : TextOracle.value(node.text(), type).orElse(null);
    }

    private Map<Object, Object> entries(Map<String, Node> fields, MapType type) {
      Map<Object, Object> entries = new HashMap<>();
      fields.forEach(
          (key, value) ->
              entries.put(
                  apply(Node.scalar(key), type.getKeyType().copy(false)),
                  apply(value, type.getValueType())));
      return entries;
    }
  }
}
