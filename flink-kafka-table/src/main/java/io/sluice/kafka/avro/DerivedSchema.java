package io.sluice.kafka.avro;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.SchemaParseException;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/**
 * The schema of a table that names none. Wherever Flink's own format derives one, this is the same
 * to the letter, so that a registry sees no new version when a job moves over.
 */
final class DerivedSchema {
  private static final String ROOT_NAME = "org.apache.flink.avro.generated.record";

  private final Map<String, Schema> records = new HashMap<>();

  private DerivedSchema() {}

  /**
   * @param legacy whether a TIMESTAMP is an Avro timestamp, and not a local timestamp
   */
  static Schema of(RowType type, boolean legacy) {
    return new DerivedSchema().record(new WrittenColumn("", type), ROOT_NAME, legacy);
  }

  private Schema schema(WrittenColumn column, String name, boolean legacy) {
    Schema schema = withoutNull(column, name, legacy);
    return column.type().isNullable() && !schema.isNullable()
        ? Schema.createUnion(Schema.create(Schema.Type.NULL), schema)
        : schema;
  }

  private Schema withoutNull(WrittenColumn column, String name, boolean legacy) {
    LogicalType type = column.type();
    List<LogicalType> children = type.getChildren();
    return switch (type.getTypeRoot()) {
      case NULL -> Schema.create(Schema.Type.NULL);
      case BOOLEAN -> Schema.create(Schema.Type.BOOLEAN);
      case TINYINT, SMALLINT, INTEGER -> Schema.create(Schema.Type.INT);
      case BIGINT -> Schema.create(Schema.Type.LONG);
      case FLOAT -> Schema.create(Schema.Type.FLOAT);
      case DOUBLE -> Schema.create(Schema.Type.DOUBLE);
      case CHAR, VARCHAR -> Schema.create(Schema.Type.STRING);
      case BINARY, VARBINARY -> Schema.create(Schema.Type.BYTES);
      case DECIMAL ->
          LogicalTypes.decimal(
                  LogicalTypeChecks.getPrecision(type), LogicalTypeChecks.getScale(type))
              .addToSchema(Schema.create(Schema.Type.BYTES));
      case DATE -> logical(Schema.Type.INT, "date");
      case TIME_WITHOUT_TIME_ZONE ->
          LogicalTypeChecks.getPrecision(type) <= 3
              ? logical(Schema.Type.INT, "time-millis")
              : logical(Schema.Type.LONG, "time-micros");
      case TIMESTAMP_WITHOUT_TIME_ZONE -> timestamp(legacy ? "timestamp" : "local-timestamp", type);
      case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> timestamp("timestamp", type);
      case ROW -> record(column, name, legacy);
      // Flink goes back to the legacy mapping inside arrays and maps.
      case ARRAY -> Schema.createArray(schema(column.element(children.get(0)), name, true));
      case MAP, MULTISET -> {
        if (!children.get(0).is(LogicalTypeFamily.CHARACTER_STRING)) {
          throw refuse(column, "the keys of an Avro map are strings");
        }
        LogicalType values = children.size() > 1 ? children.get(1) : new IntType();
        yield Schema.createMap(schema(column.element(values), name, true));
      }
      default -> throw refuse(column, "Avro has no such type");
    };
  }

  private Schema record(WrittenColumn column, String name, boolean legacy) {
    List<Schema.Field> fields = new ArrayList<>();
    for (RowType.RowField field : ((RowType) column.type()).getFields()) {
      WrittenColumn child = column.field(field.getName(), field.getType());
      Object fallback = field.getType().isNullable() ? Schema.Field.NULL_DEFAULT_VALUE : null;
      try {
        Schema schema = schema(child, name + "_" + field.getName(), legacy);
        fields.add(new Schema.Field(field.getName(), schema, null, fallback));
      } catch (SchemaParseException e) {
        throw refuse(child, "an Avro name has only letters, digits and '_', and no digit first");
      }
    }
    // The columns a_b and a.b would give two records one name.
    for (String unique = name; ; unique += "_") {
      List<Schema.Field> copies =
          fields.stream().map(f -> new Schema.Field(f, f.schema())).toList();
      Schema record = Schema.createRecord(unique, null, null, false, copies);
      if (records.computeIfAbsent(unique, free -> record).equals(record)) {
        return record;
      }
    }
  }

  private static Schema timestamp(String kind, LogicalType type) {
    int precision = LogicalTypeChecks.getPrecision(type);
    String unit = precision <= 3 ? "-millis" : precision <= 6 ? "-micros" : "-nanos";
    return logical(Schema.Type.LONG, kind + unit);
  }

  private static Schema logical(Schema.Type type, String name) {
    Schema schema = Schema.create(type);
    schema.addProp("logicalType", name);
    return schema;
  }

  private static ValidationException refuse(WrittenColumn column, String reason) {
    return new ValidationException(
        "No Avro schema can be derived for column '%s' (%s): %s"
            .formatted(column.path(), column.type().asSummaryString(), reason));
  }
}
