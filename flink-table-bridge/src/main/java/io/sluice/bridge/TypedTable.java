package io.sluice.bridge;

import static org.apache.flink.table.api.Expressions.$;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.api.java.tuple.Tuple;
import org.apache.flink.api.java.typeutils.TypeExtractor;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.DataTypeFactory;
import org.apache.flink.table.expressions.Expression;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.extraction.ExtractionUtils;
import org.apache.flink.table.types.utils.DataTypeUtils;
import org.apache.flink.types.Row;

/**
 * A table whose columns are in the order of a class's fields.
 *
 * @param rowType those columns, each converting to its field's class
 * @param elementType the class itself: a structured type, a row, or the only column's type
 */
record TypedTable(Table table, DataType rowType, DataType elementType) {

  static TypedTable of(Table table, Class<?> target, DataTypeFactory types) {
    List<Column> columns = table.getResolvedSchema().getColumns();
    if (target == Row.class) {
      DataType row = table.getResolvedSchema().toSourceRowDataType();
      return new TypedTable(table, row, row);
    }
    if (isSingleValue(target)) {
      requireCount(table, target, List.of("value"));
      DataType value = convertingTo(target, columns.get(0), types);
      return new TypedTable(table, DataTypes.ROW(value), value);
    }
    Map<String, Class<?>> fields = fieldsOf(target);
    boolean byPosition = Tuple.class.isAssignableFrom(target);
    if (byPosition) {
      requireCount(table, target, List.copyOf(fields.keySet()));
    }
    List<Expression> selected = new ArrayList<>();
    List<DataTypes.Field> typed = new ArrayList<>();
    fields.forEach(
        (name, fieldClass) -> {
          Column column = byPosition ? columns.get(typed.size()) : column(table, name, target);
          selected.add($(column.getName()).as(name));
          typed.add(DataTypes.FIELD(name, convertingTo(fieldClass, column, types)));
        });
    return new TypedTable(
        table.select(selected.toArray(Expression[]::new)),
        DataTypes.ROW(typed),
        DataTypes.STRUCTURED(target, typed.toArray(DataTypes.Field[]::new)));
  }

  static boolean isSingleValue(Class<?> target) {
    return target.isArray() || target.getName().startsWith("java.");
  }

  /** In the order of the constructor that takes them all, if there is one: Flink calls that. */
  private static Map<String, Class<?>> fieldsOf(Class<?> target) {
    List<java.lang.reflect.Field> declared = TypeExtractor.getAllDeclaredFields(target, false);
    var constructor = ExtractionUtils.extractAssigningConstructor(target, declared);
    Stream<String> names =
        constructor == null
            ? declared.stream().map(java.lang.reflect.Field::getName)
            : constructor.parameterNames.stream();
    Map<String, Class<?>> fields = new LinkedHashMap<>();
    names.forEach(
        name -> fields.put(name, ExtractionUtils.getStructuredField(target, name).getType()));
    return fields;
  }

  private static void requireCount(Table table, Class<?> target, List<String> fields) {
    List<String> columns = table.getResolvedSchema().getColumnNames();
    if (columns.size() != fields.size()) {
      throw new ValidationException(
          "%s has the fields %s, but the table has the columns %s."
              .formatted(target.getSimpleName(), fields, columns));
    }
  }

  private static Column column(Table table, String field, Class<?> target) {
    return table
        .getResolvedSchema()
        .getColumn(field)
        .orElseThrow(
            () ->
                new ValidationException(
                    "No column for the field '%s' of %s: the table has the columns %s."
                        .formatted(
                            field,
                            target.getSimpleName(),
                            table.getResolvedSchema().getColumnNames())));
  }

  /** Keeps the column's own type where it can, since a class says nothing of precision. */
  private static DataType convertingTo(Class<?> fieldClass, Column column, DataTypeFactory types) {
    DataType own = DataTypeUtils.removeTimeAttribute(column.getDataType());
    if (fieldClass == Object.class) {
      return own.nullable().bridgedTo(own.getLogicalType().getDefaultConversion());
    }
    DataType type = fieldClass.isPrimitive() ? own.notNull() : own;
    return type.getLogicalType().supportsOutputConversion(fieldClass)
        ? type.bridgedTo(fieldClass)
        : types.createDataType(fieldClass);
  }
}
