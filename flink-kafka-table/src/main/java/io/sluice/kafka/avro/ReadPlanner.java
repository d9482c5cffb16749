package io.sluice.kafka.avro;

import static io.sluice.kafka.avro.AvroSchemas.counterpart;

import io.sluice.core.row.ArrayTarget;
import io.sluice.core.row.MapTarget;
import io.sluice.core.row.RowTarget;
import io.sluice.core.row.Target;
import io.sluice.core.scan.BrokenRecordException;
import io.sluice.core.text.TimeRules;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.jspecify.annotations.Nullable;

/**
 * Matches a writer's schema to the targets of a query, by name. A reader's schema, where there is
 * one, only supplies defaults and aliases. The targets bound the plan's depth, so a recursive
 * schema is planned like any other.
 */
final class ReadPlanner {
  private final TimeRules rules;
  private final Skippers skippers = new Skippers();

  ReadPlanner(TimeRules rules) {
    this.rules = rules;
  }

  /** Plans for a whole key or value. A schema that is no record fills a table's only column. */
  ValueReader root(Schema writer, @Nullable Schema reader, RowTarget row) {
    if (!AvroSchemas.isBareValue(writer)) {
      return value(writer, reader, row);
    }
    if (row.rowType().getFieldCount() != 1) {
      return in -> {
        throw new BrokenRecordException(
            "its schema is %s, which fills one column, but the table declares %d"
                .formatted(AvroSchemas.describe(writer), row.rowType().getFieldCount()));
      };
    }
    return within(
        row,
        row.fields().isEmpty() ? skippers.of(writer) : value(writer, reader, row.fields().get(0)));
  }

  private ValueReader value(Schema writer, @Nullable Schema reader, Target target) {
    Function<Schema, ValueReader> plan =
        target instanceof RowTarget row
                && AvroSchemas.hasFieldPerBranch(writer, reader, row.rowType())
            ? branch -> branchField(branch, counterpart(branch, reader), row)
            : branch -> single(branch, counterpart(branch, reader), target);
    List<ValueReader> branches =
        AvroSchemas.branches(writer).stream()
            .map(b -> b.getType() == Schema.Type.NULL ? ValueReader.NOTHING : plan.apply(b))
            .toList();
    return writer.isUnion() ? ValueReader.union(branches) : branches.get(0);
  }

  private ValueReader branchField(Schema branch, @Nullable Schema reader, RowTarget row) {
    return within(
        row,
        AvroSchemas.branchField(branch, reader, row.rowType())
            .map(byName(row)::get)
            .map(field -> single(branch, reader, field))
            .orElseGet(() -> skippers.of(branch)));
  }

  private ValueReader single(Schema writer, @Nullable Schema reader, Target target) {
    Schema.Type type = writer.getType();
    Schema alike = reader != null && reader.getType() == type ? reader : null;
    if (type == Schema.Type.RECORD && target instanceof RowTarget row) {
      return record(writer, alike, row);
    } else if (type == Schema.Type.ARRAY && target instanceof ArrayTarget array) {
      return array(writer, alike, array);
    } else if (type == Schema.Type.MAP && target instanceof MapTarget map) {
      return map(writer, alike, map);
    }
    ValueReader scalar = ScalarReaders.plan(writer, target, rules);
    if (scalar != null) {
      return scalar;
    }
    return target.type().is(LogicalTypeFamily.CHARACTER_STRING)
        ? jsonText(writer, target)
        : mismatch(writer, target);
  }

  private ValueReader record(Schema writer, @Nullable Schema reader, RowTarget row) {
    Map<String, String> columns = columnsOfFields(writer, reader, row.rowType().getFieldNames());
    Map<String, Target> unfilled = byName(row);
    List<Schema.Field> fields = writer.getFields();
    List<ValueReader> readers = new ArrayList<>();
    int beforeFilter = 0;
    for (Schema.Field field : fields) {
      Target target = unfilled.remove(columns.get(field.name()));
      if (target == null) {
        readers.add(skippers.of(field.schema()));
      } else {
        Schema.Field expected = reader == null ? null : reader.getField(target.name());
        readers.add(value(field.schema(), expected == null ? null : expected.schema(), target));
        beforeFilter = target.feedsFilter() ? readers.size() : beforeFilter;
      }
    }
    List<ValueReader> first = new ArrayList<>();
    for (Target target : row.fields()) {
      Schema.Field expected = reader == null ? null : reader.getField(target.name());
      if (unfilled.containsKey(target.name()) && expected != null && expected.hasDefaultValue()) {
        first.add(defaultValue(expected, target));
      }
    }
    first.addAll(readers.subList(0, beforeFilter));
    ValueReader head = new ValueReader.Sequence(first);
    ValueReader tail = new ValueReader.Sequence(readers.subList(beforeFilter, readers.size()));
    ValueReader skippedTail = skippers.fields(fields.subList(beforeFilter, fields.size()));
    return in -> {
      in.enter();
      row.begin();
      head.read(in);
      if (row.isFilteredOut()) {
        skippedTail.read(in);
      } else {
        tail.read(in);
        row.end();
      }
      in.leave();
    };
  }

  /** For each of the writer's fields that a declared column takes, that column. */
  private static Map<String, String> columnsOfFields(
      Schema writer, @Nullable Schema reader, List<String> declared) {
    Map<String, String> columns = new HashMap<>();
    declared.forEach(column -> columns.put(column, column));
    for (String column : declared) {
      Schema.Field expected = reader == null ? null : reader.getField(column);
      if (expected != null && writer.getField(column) == null) {
        expected.aliases().stream()
            .filter(alias -> writer.getField(alias) != null && !columns.containsKey(alias))
            .findFirst()
            .ifPresent(alias -> columns.put(alias, column));
      }
    }
    return columns;
  }

  private ValueReader defaultValue(Schema.Field field, Target target) {
    byte[] encoded = AvroJson.defaultValue(field);
    if (encoded == null) {
      return in -> target.reject("the default", "it does not match its field's Avro type");
    }
    ValueReader reader = value(field.schema(), field.schema(), target);
    AvroInput input = new AvroInput();
    return in -> {
      input.open(encoded, 0);
      reader.read(input);
    };
  }

  private ValueReader array(Schema writer, @Nullable Schema reader, ArrayTarget array) {
    Schema expected = reader == null ? null : reader.getElementType();
    ValueReader element = value(writer.getElementType(), expected, array.element());
    ValueReader item =
        in -> {
          element.read(in);
          array.add();
        };
    return in -> {
      array.begin();
      in.readItems(item);
      array.end();
    };
  }

  private ValueReader map(Schema writer, @Nullable Schema reader, MapTarget map) {
    ValueReader key = single(AvroSchemas.STRING, null, map.key());
    Schema expected = reader == null ? null : reader.getValueType();
    ValueReader value = value(writer.getValueType(), expected, map.value());
    ValueReader item =
        in -> {
          key.read(in);
          value.read(in);
          map.add();
        };
    return in -> {
      map.begin();
      in.readItems(item);
      map.end();
    };
  }

  private ValueReader jsonText(Schema writer, Target target) {
    ValueReader skipper = skippers.of(writer);
    AvroJson.Printer printer = AvroJson.printer(writer);
    return in -> {
      // Passing over it first applies the limits, which Avro's generic reader has none of.
      int from = in.position();
      skipper.read(in);
      try {
        byte[] text =
            printer.print(in.bytes(), from, in.position()).getBytes(StandardCharsets.UTF_8);
        target.setBytes(text, 0, text.length);
      } catch (IOException | RuntimeException e) {
        target.reject(AvroSchemas.describe(writer), "it has no JSON text: " + e.getMessage());
      }
    };
  }

  private ValueReader mismatch(Schema writer, Target target) {
    ValueReader skipper = skippers.of(writer);
    String found = "an Avro " + AvroSchemas.describe(writer);
    return in -> {
      skipper.read(in);
      target.reject(found, "the types do not match; change the column's type");
    };
  }

  private static ValueReader within(RowTarget row, ValueReader field) {
    return in -> {
      row.begin();
      field.read(in);
      row.end();
    };
  }

  private static Map<String, Target> byName(RowTarget row) {
    Map<String, Target> fields = new HashMap<>();
    row.fields().forEach(field -> fields.put(field.name(), field));
    return fields;
  }
}
