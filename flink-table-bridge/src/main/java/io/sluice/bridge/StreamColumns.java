package io.sluice.bridge;

import static org.apache.flink.table.api.Expressions.$;
import static org.apache.flink.table.api.Expressions.call;
import static org.apache.flink.table.api.Expressions.lit;
import static org.apache.flink.table.api.Expressions.sourceWatermark;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.java.tuple.Tuple;
import org.apache.flink.api.java.typeutils.GenericTypeInfo;
import org.apache.flink.api.java.typeutils.PojoTypeInfo;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.expressions.Expression;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.DataTypeQueryable;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RawType;
import org.apache.flink.table.types.logical.StructuredType;
import org.apache.flink.types.Row;

/** Makes a table of a stream, with the columns that a list of fields asks for. */
final class StreamColumns {
  private StreamColumns() {}

  static Table toTable(StreamTableEnvironment tables, DataStream<?> stream, List<Field> fields) {
    requireReadable(stream.getType());
    Schema physical = withTimeTypes(tables.fromDataStream(stream).getResolvedSchema());
    Table derived = tables.fromDataStream(stream, physical);
    if (fields.isEmpty()) {
      return derived;
    }
    requireDistinct(fields);
    Iterator<Column> sources =
        match(stream.getType(), derived.getResolvedSchema(), fields).iterator();
    Schema.Builder timeColumns = Schema.newBuilder().fromSchema(physical);
    List<Expression> selected = new ArrayList<>();
    for (Field field : fields) {
      // No Java field can have this name, so it hides none.
      String added = "time column " + selected.size();
      String source =
          switch (field.origin) {
            case ELEMENT -> addElementField(field, sources.next(), added, timeColumns);
            case EVENT_TIME -> {
              timeColumns.columnByMetadata(added, DataTypes.TIMESTAMP_LTZ(3), "rowtime");
              timeColumns.watermark(added, sourceWatermark());
              yield added;
            }
            case PROCESSING_TIME -> {
              timeColumns.columnByExpression(added, "PROCTIME()");
              yield added;
            }
          };
      selected.add($(source).as(field.columnName()));
    }
    return tables
        .fromDataStream(stream, timeColumns.build())
        .select(selected.toArray(Expression[]::new));
  }

  /** Flink takes a field of one of these classes for an opaque object. */
  private static Schema withTimeTypes(ResolvedSchema derived) {
    Map<Class<?>, DataType> known =
        Map.of(
            LocalDateTime.class,
            DataTypes.TIMESTAMP(9),
            LocalDate.class,
            DataTypes.DATE(),
            LocalTime.class,
            DataTypes.TIME(3));
    Schema.Builder schema = Schema.newBuilder();
    for (Column column : derived.getColumns()) {
      DataType type = column.getDataType();
      schema.column(
          column.getName(),
          type.getLogicalType() instanceof RawType<?>
              ? known.getOrDefault(type.getConversionClass(), type)
              : type);
    }
    return schema.build();
  }

  /** Flink would silently give one opaque column for these. */
  private static void requireReadable(TypeInformation<?> type) {
    Class<?> elements = type.getTypeClass();
    if (type instanceof GenericTypeInfo<?> && elements == Row.class) {
      throw new ValidationException(
          "The types of this stream's Row fields are unknown. Give them with"
              + " returns(Types.ROW(...)).");
    }
    if (type instanceof GenericTypeInfo<?> && elements.isRecord()) {
      throw new ValidationException(
          "The fields of " + elements.getName() + " cannot be read. Make the record public.");
    }
  }

  private static void requireDistinct(List<Field> fields) {
    List<String> names = fields.stream().map(Field::columnName).toList();
    if (names.stream().distinct().count() < names.size()) {
      throw new ValidationException("A column name is used twice in " + names + ".");
    }
    if (fields.stream().filter(Field::isEventTime).count() > 1) {
      throw new ValidationException("Only one of the fields " + names + " can be the event time.");
    }
  }

  /** The stream's column for each field that comes from the elements. */
  private static List<Column> match(TypeInformation<?> type, ResolvedSchema own, List<Field> all) {
    List<Field> fields = all.stream().filter(f -> f.origin == Field.Origin.ELEMENT).toList();
    List<String> names = fields.stream().map(field -> field.name).toList();
    String has = type.getTypeClass().getSimpleName() + " has the fields " + own.getColumnNames();
    if (hasNamedFields(type) || fields.stream().anyMatch(field -> field.alias != null)) {
      return names.stream()
          .map(
              name ->
                  own.getColumn(name)
                      .orElseThrow(
                          () -> new ValidationException("No field '" + name + "': " + has + ".")))
          .toList();
    }
    if (names.size() != own.getColumnCount()) {
      throw new ValidationException(
          "Names go by position, and %d were given, %s, but %s."
              .formatted(names.size(), names, has));
    }
    for (String name : names) {
      int position = own.getColumnNames().indexOf(name);
      if (position >= 0 && position != names.indexOf(name)) {
        throw new ValidationException(
            ("Names go by position, so '%s' would name another field than it does now: %s. To pick"
                    + " fields by name, use Field.of(name).as(columnName).")
                .formatted(name, has));
      }
    }
    return own.getColumns();
  }

  private static boolean hasNamedFields(TypeInformation<?> type) {
    // A stream that came from a table carries its SQL type instead of a PojoTypeInfo.
    return type instanceof PojoTypeInfo<?>
        || (type instanceof DataTypeQueryable typed
            && typed.getDataType().getLogicalType() instanceof StructuredType
            && !Tuple.class.isAssignableFrom(type.getTypeClass()));
  }

  /** Returns the name of the column to select for the field. */
  private static String addElementField(
      Field field, Column source, String added, Schema.Builder timeColumns) {
    if (field.watermarkDelay == null) {
      return source.getName();
    }
    timeColumns.columnByExpression(added, asTimestamp(field, source));
    timeColumns.watermark(added, $(added).minus(lit(field.watermarkDelay.toMillis()).millis()));
    return added;
  }

  private static Expression asTimestamp(Field field, Column source) {
    LogicalType type = source.getDataType().getLogicalType();
    return switch (type.getTypeRoot()) {
      case BIGINT -> call("TO_TIMESTAMP_LTZ", $(source.getName()), 3);
      case TIMESTAMP_WITHOUT_TIME_ZONE -> $(source.getName()).cast(DataTypes.TIMESTAMP(3));
      case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> $(source.getName()).cast(DataTypes.TIMESTAMP_LTZ(3));
      default ->
          throw new ValidationException(
              "The event time must be a timestamp or a long of epoch milliseconds, but '%s' is %s."
                  .formatted(field.name, type));
    };
  }
}
