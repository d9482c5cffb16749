package io.sluice.kafka.avro;

import io.sluice.kafka.registry.SchemaText;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** Questions about schemas that reading and writing must answer alike. */
final class AvroSchemas {
  static final Schema STRING = Schema.create(Schema.Type.STRING);

  private static final List<Schema.Type> WIDENING =
      List.of(Schema.Type.INT, Schema.Type.LONG, Schema.Type.FLOAT, Schema.Type.DOUBLE);

  private AvroSchemas() {}

  static Schema parse(String text, String option) {
    try {
      return SchemaText.parser().parse(text);
    } catch (RuntimeException e) {
      throw new ValidationException(
          "'%s' is not an Avro schema: %s".formatted(option, e.getMessage()), e);
    }
  }

  /** A union's branches, or the schema alone. */
  static List<Schema> branches(Schema schema) {
    return schema.isUnion() ? schema.getTypes() : List.of(schema);
  }

  /** The {@link #branches} other than null. */
  static List<Schema> valueBranches(Schema schema) {
    return branches(schema).stream().filter(b -> b.getType() != Schema.Type.NULL).toList();
  }

  static boolean isRecord(Schema schema) {
    return schema.getType() == Schema.Type.RECORD;
  }

  /**
   * Whether a record of this schema is one value, such as a string key, and not a set of fields.
   */
  static boolean isBareValue(Schema schema) {
    return branches(schema).stream().noneMatch(AvroSchemas::isRecord);
  }

  /** The branch of a reader's schema that stands for a writer's type. */
  static @Nullable Schema counterpart(Schema writer, @Nullable Schema reader) {
    if (reader == null) {
      return null;
    }
    List<Schema> candidates = valueBranches(reader);
    int width = WIDENING.indexOf(writer.getType());
    return Stream.<Predicate<Schema>>of(
            c -> c.getFullName().equals(writer.getFullName()),
            c -> isNamed(c) && c.getAliases().contains(writer.getFullName()),
            c -> c.getName().equals(writer.getName()),
            c -> width >= 0 && WIDENING.indexOf(c.getType()) > width,
            c -> candidates.size() == 1 && c.getType() == writer.getType())
        .flatMap(matches -> candidates.stream().filter(matches))
        .findFirst()
        .orElse(null);
  }

  /** The field of a ROW that is named by this branch's type, or by its counterpart's. */
  static Optional<String> branchField(Schema branch, @Nullable Schema counterpart, RowType row) {
    return Stream.concat(Stream.of(branch), Stream.ofNullable(counterpart))
        .flatMap(type -> Stream.of(type.getFullName(), type.getName()))
        .filter(name -> row.getFieldIndex(name) >= 0)
        .findFirst();
  }

  /**
   * Whether a ROW has a field per branch, and not the fields of a record. A schema that is no union
   * counts as one of a single branch, since a later version may have made it one.
   */
  static boolean hasFieldPerBranch(Schema schema, @Nullable Schema reader, RowType row) {
    List<Schema> branches = valueBranches(schema);
    for (Schema branch : branches) {
      Optional<String> field = branchField(branch, counterpart(branch, reader), row);
      if (field.isPresent()
          && (branches.size() > 1 || !isRecord(branch) || wraps(row, field.get(), branch))) {
        return true;
      }
    }
    return false;
  }

  /** A short name for messages, such as {@code long (timestamp-micros)}. */
  static String describe(Schema schema) {
    if (schema.isUnion()) {
      return schema.getTypes().stream().map(AvroSchemas::describe).toList().toString();
    }
    String logical = schema.getProp("logicalType");
    return schema.getType().getName()
        + (isNamed(schema) ? " " + schema.getName() : "")
        + (logical == null ? "" : " (" + logical + ")");
  }

  private static boolean wraps(RowType row, String field, Schema record) {
    return row.getTypeAt(row.getFieldIndex(field)).is(LogicalTypeRoot.ROW)
        && row.getFieldNames().stream().allMatch(name -> record.getField(name) == null);
  }

  private static boolean isNamed(Schema schema) {
    return isRecord(schema)
        || schema.getType() == Schema.Type.ENUM
        || schema.getType() == Schema.Type.FIXED;
  }
}
