package io.sluice.kafka.avro;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;

/**
 * The columns that hold every value of a schema. All are nullable, since an older version may lack
 * any field. Where a record contains itself, the inner one is its JSON text.
 */
@Internal
public final class AvroColumns {
  static final int MAX_FIELDS = 10_000;
  static final int MAX_DEPTH = 32;

  private final Set<Schema> enclosing = Collections.newSetFromMap(new IdentityHashMap<>());
  private int fields;

  private AvroColumns() {}

  /** A schema that is no record gives one column, {@code value}. */
  public static List<DataTypes.Field> of(Schema schema) {
    DataType type = new AvroColumns().type(schema, 0);
    return AvroSchemas.isBareValue(schema)
        ? List.of(DataTypes.FIELD("value", type))
        : DataType.getFields(type);
  }

  static LogicalTypeRoot rootOf(Schema branch) {
    return switch (branch.getType()) {
      case RECORD -> LogicalTypeRoot.ROW;
      case ARRAY -> LogicalTypeRoot.ARRAY;
      case MAP -> LogicalTypeRoot.MAP;
      case ENUM, NULL -> LogicalTypeRoot.SYMBOL;
      default -> scalar(branch).getLogicalType().getTypeRoot();
    };
  }

  private DataType type(Schema schema, int depth) {
    if (++fields > MAX_FIELDS) {
      throw new ValidationException(
          "The schema has more than %d fields; declare a table with those that you need"
              .formatted(MAX_FIELDS));
    }
    if (depth > MAX_DEPTH) {
      return DataTypes.STRING();
    }
    return switch (schema.getType()) {
      case RECORD -> record(schema, depth);
      case UNION -> union(AvroSchemas.valueBranches(schema), depth);
      case ARRAY -> DataTypes.ARRAY(type(schema.getElementType(), depth + 1));
      case MAP -> DataTypes.MAP(DataTypes.STRING(), type(schema.getValueType(), depth + 1));
      default -> scalar(schema);
    };
  }

  private DataType record(Schema schema, int depth) {
    // SQL has no ROW without fields.
    if ((schema.getFields().isEmpty() && depth > 0) || !enclosing.add(schema)) {
      return DataTypes.STRING();
    }
    List<DataTypes.Field> row = new ArrayList<>();
    for (Schema.Field field : schema.getFields()) {
      row.add(DataTypes.FIELD(field.name(), type(field.schema(), depth + 1)));
    }
    enclosing.remove(schema);
    return DataTypes.ROW(row);
  }

  private DataType union(List<Schema> branches, int depth) {
    if (branches.size() <= 1) {
      return branches.isEmpty() ? DataTypes.STRING() : type(branches.get(0), depth);
    }
    List<DataTypes.Field> row = new ArrayList<>();
    for (Schema branch : branches) {
      long namesakes = branches.stream().filter(b -> b.getName().equals(branch.getName())).count();
      String name = namesakes > 1 ? branch.getFullName() : branch.getName();
      row.add(DataTypes.FIELD(name, type(branch, depth + 1)));
    }
    return DataTypes.ROW(row);
  }

  private static DataType scalar(Schema schema) {
    Meaning meaning = Meaning.of(schema);
    return switch (meaning.kind()) {
      case DECIMAL -> {
        int precision = ((LogicalTypes.Decimal) schema.getLogicalType()).getPrecision();
        yield precision > DecimalType.MAX_PRECISION
            ? DataTypes.STRING()
            : DataTypes.DECIMAL(precision, meaning.digits());
      }
      case UUID -> DataTypes.STRING();
      case DATE -> DataTypes.DATE();
      case TIME -> DataTypes.TIME(3);
      case INSTANT -> DataTypes.TIMESTAMP_LTZ(meaning.digits());
      case LOCAL_TIMESTAMP -> DataTypes.TIMESTAMP(meaning.digits());
      case PLAIN ->
          switch (schema.getType()) {
            case BOOLEAN -> DataTypes.BOOLEAN();
            case INT -> DataTypes.INT();
            case LONG -> DataTypes.BIGINT();
            case FLOAT -> DataTypes.FLOAT();
            case DOUBLE -> DataTypes.DOUBLE();
            case BYTES, FIXED -> DataTypes.BYTES();
            default -> DataTypes.STRING();
          };
    };
  }
}
