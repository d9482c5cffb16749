package io.sluice.kafka.avro;

import io.sluice.core.row.ArrayAsRow;
import io.sluice.core.text.TimeRules;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * Matches a sink's columns to a schema, by name. It refuses, with a {@link ValidationException}, a
 * column that the schema has no place for, and a field that nothing would fill.
 */
final class WritePlanner {
  private final TimeRules rules;

  WritePlanner(TimeRules rules) {
    this.rules = rules;
  }

  /** Writes a row's fields. */
  interface RowWriter extends BiConsumer<RowData, AvroOutput> {}

  /**
   * Plans for a whole key or value. A schema that is no record takes a table's only column.
   *
   * @param positions where each field of the type stands in the rows
   */
  RowWriter root(RowType type, int[] positions, Schema schema) {
    WrittenColumn row = new WrittenColumn("", type);
    if (AvroSchemas.isBareValue(schema) && type.getFieldCount() == 1) {
      Slot only = slot(row.field(type.getFieldNames().get(0), type.getTypeAt(0)), schema);
      return (values, out) -> only.write(values, positions[0], out);
    }
    return row(row, positions, schema);
  }

  private Slot slot(WrittenColumn column, Schema schema) {
    List<Schema> branches = AvroSchemas.branches(schema);
    if (column.type() instanceof RowType type) {
      int size = type.getFieldCount();
      RowWriter fields = row(column, IntStream.range(0, size).toArray(), schema);
      return new Slot(
          column, schema, -1, (row, at, out) -> fields.accept(row.getRow(at, size), out));
    }
    if (column.type().is(LogicalTypeRoot.NULL) || schema.getType() == Schema.Type.NULL) {
      return new Slot(
          column,
          schema,
          -1,
          (row, at, out) -> {
            throw column.refuse("a value", "the schema takes only null");
          });
    }
    for (Schema branch : byPreference(column.type(), branches)) {
      ValueWriter writer = single(column, branch);
      if (writer != null) {
        return new Slot(column, schema, index(schema, branch), writer);
      }
    }
    throw column.mismatch(schema, "");
  }

  /** Puts the branch of the column's own type before those that could also hold some values. */
  private static List<Schema> byPreference(LogicalType type, List<Schema> branches) {
    return branches.stream()
        .sorted(Comparator.comparing(b -> AvroColumns.rootOf(b) != type.getTypeRoot()))
        .toList();
  }

  private @Nullable ValueWriter single(WrittenColumn column, Schema schema) {
    return switch (column.type().getTypeRoot()) {
      case ARRAY -> schema.getType() == Schema.Type.ARRAY ? array(column, schema) : null;
      case MAP, MULTISET -> schema.getType() == Schema.Type.MAP ? map(column, schema) : null;
      default -> ScalarWriters.plan(column, schema, rules);
    };
  }

  private RowWriter row(WrittenColumn column, int[] positions, Schema schema) {
    if (AvroSchemas.hasFieldPerBranch(schema, null, (RowType) column.type())) {
      return oneBranch(column, positions, schema);
    }
    ValidationException refusal = column.mismatch(schema, "");
    for (Schema branch : AvroSchemas.branches(schema)) {
      if (AvroSchemas.isRecord(branch)) {
        try {
          return record(column, positions, branch, index(schema, branch));
        } catch (ValidationException e) {
          refusal = e;
        }
      }
    }
    throw refusal;
  }

  private RowWriter record(WrittenColumn column, int[] positions, Schema schema, int branch) {
    RowType type = (RowType) column.type();
    Set<String> unplaced = new LinkedHashSet<>(type.getFieldNames());
    Slot[] slots = new Slot[schema.getFields().size()];
    byte[][] constants = new byte[slots.length][];
    int[] places = new int[slots.length];
    for (Schema.Field field : schema.getFields()) {
      Optional<String> name =
          Stream.concat(
                  Stream.of(field.name()),
                  field.aliases().stream().filter(alias -> schema.getField(alias) == null))
              .filter(unplaced::contains)
              .findFirst();
      if (name.isPresent()) {
        int index = type.getFieldIndex(name.get());
        unplaced.remove(name.get());
        slots[field.pos()] = slot(column.field(name.get(), type.getTypeAt(index)), field.schema());
        places[field.pos()] = positions[index];
      } else {
        constants[field.pos()] = filler(column, schema, field);
      }
    }
    if (!unplaced.isEmpty()) {
      throw column.mismatch(schema, ": the record has no field for " + unplaced);
    }
    return (row, out) -> {
      if (branch >= 0) {
        out.writeLong(branch);
      }
      for (int i = 0; i < slots.length; i++) {
        if (slots[i] != null) {
          slots[i].write(row, places[i], out);
        } else {
          out.add(constants[i]);
        }
      }
    };
  }

  /** What stands in a field that has no column: its default, or else null. */
  private static byte[] filler(WrittenColumn column, Schema record, Schema.Field field) {
    byte[] encoded = AvroJson.defaultValue(field);
    if (encoded != null) {
      return encoded;
    }
    if (!field.schema().isNullable()) {
      throw column.mismatch(
          record, ": its field '%s' has neither a column nor a default".formatted(field.name()));
    }
    AvroOutput out = new AvroOutput();
    if (field.schema().isUnion()) {
      out.writeLong(nullBranch(field.schema()));
    }
    return out.toByteArray();
  }

  /** A ROW with a field per branch, of which one is set. */
  private RowWriter oneBranch(WrittenColumn column, int[] positions, Schema union) {
    RowType type = (RowType) column.type();
    List<Slot> slots = new ArrayList<>();
    int[] indexes = new int[positions.length];
    for (RowType.RowField field : type.getFields()) {
      Schema branch =
          AvroSchemas.valueBranches(union).stream()
              .filter(
                  b -> AvroSchemas.branchField(b, null, type).orElse("").equals(field.getName()))
              .findFirst()
              .orElseThrow(
                  () -> column.mismatch(union, ": no branch is named '" + field.getName() + "'"));
      indexes[slots.size()] = index(union, branch);
      slots.add(slot(column.field(field.getName(), field.getType()), branch));
    }
    int nullBranch = nullBranch(union);
    return (row, out) -> {
      int set = -1;
      for (int i = 0; i < positions.length; i++) {
        if (!row.isNullAt(positions[i])) {
          if (set >= 0) {
            throw column.refuse("several values", "a union holds only one");
          }
          set = i;
        }
      }
      if (set < 0 && nullBranch < 0) {
        throw column.refuse("only NULL fields", "the union has no null branch");
      }
      if (union.isUnion()) {
        out.writeLong(set < 0 ? nullBranch : indexes[set]);
      }
      if (set >= 0) {
        slots.get(set).write(row, positions[set], out);
      }
    };
  }

  private ValueWriter array(WrittenColumn column, Schema schema) {
    Slot elements =
        slot(column.element(column.type().getChildren().get(0)), schema.getElementType());
    return (row, at, out) -> {
      RowData array = new ArrayAsRow(row.getArray(at));
      out.beginItems(array.getArity());
      for (int i = 0; i < array.getArity(); i++) {
        elements.write(array, i, out);
      }
      out.endItems();
    };
  }

  private ValueWriter map(WrittenColumn column, Schema schema) {
    List<LogicalType> types = column.type().getChildren();
    Slot keys = slot(column.field("(a key)", types.get(0)), AvroSchemas.STRING);
    LogicalType valueType = types.size() > 1 ? types.get(1) : new IntType();
    Slot values = slot(column.element(valueType), schema.getValueType());
    return (row, at, out) -> {
      MapData map = row.getMap(at);
      RowData keyArray = new ArrayAsRow(map.keyArray());
      RowData valueArray = new ArrayAsRow(map.valueArray());
      out.beginItems(map.size());
      for (int i = 0; i < map.size(); i++) {
        keys.write(keyArray, i, out);
        values.write(valueArray, i, out);
      }
      out.endItems();
    };
  }

  /** A branch's index in a union, or -1 if the schema is no union. */
  private static int index(Schema schema, Schema branch) {
    return schema.isUnion() ? schema.getIndexNamed(branch.getFullName()) : -1;
  }

  private static int nullBranch(Schema schema) {
    return schema.isUnion() && schema.isNullable() ? schema.getIndexNamed("null") : -1;
  }

  /** A place in the schema, which takes a value or perhaps a NULL. */
  private static final class Slot {
    private final WrittenColumn column;
    private final boolean nullable;
    private final int nullBranch;
    private final int branch;
    private final ValueWriter writer;

    Slot(WrittenColumn column, Schema schema, int branch, ValueWriter writer) {
      this.column = column;
      this.nullable = schema.isNullable();
      this.nullBranch = nullBranch(schema);
      this.branch = branch;
      this.writer = writer;
    }

    void write(RowData row, int at, AvroOutput out) {
      if (!row.isNullAt(at)) {
        if (branch >= 0) {
          out.writeLong(branch);
        }
        // Naming the commonest writer lets the JIT inline it.
        if (writer instanceof ScalarWriters.Text text) {
          text.write(row, at, out);
        } else {
          writer.write(row, at, out);
        }
      } else if (nullBranch >= 0) {
        out.writeLong(nullBranch);
      } else if (!nullable) {
        throw column.refuse(null, "its Avro type has no null branch");
      }
    }
  }
}
