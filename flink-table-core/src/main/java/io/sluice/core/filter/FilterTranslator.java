package io.sluice.core.filter;

import io.sluice.core.filter.Filter.Operator;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.expressions.CallExpression;
import org.apache.flink.table.expressions.FieldReferenceExpression;
import org.apache.flink.table.expressions.NestedFieldReferenceExpression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.expressions.ValueLiteralExpression;
import org.apache.flink.table.functions.BuiltInFunctionDefinitions;
import org.apache.flink.table.functions.FunctionDefinition;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;

/** Turns the planner's expressions into a {@link Filter}. */
@Internal
public final class FilterTranslator {
  private static final Map<FunctionDefinition, List<Operator>> COMPARISONS =
      Map.of(
          BuiltInFunctionDefinitions.LESS_THAN, List.of(Operator.LT),
          BuiltInFunctionDefinitions.LESS_THAN_OR_EQUAL, List.of(Operator.LE),
          BuiltInFunctionDefinitions.EQUALS, List.of(Operator.EQ),
          BuiltInFunctionDefinitions.GREATER_THAN_OR_EQUAL, List.of(Operator.GE),
          BuiltInFunctionDefinitions.GREATER_THAN, List.of(Operator.GT),
          BuiltInFunctionDefinitions.NOT_EQUALS, List.of(Operator.LT, Operator.GT));

  private final List<Column> columns;
  private final RowType rowType;
  private final ZoneId zone;

  /**
   * @param columns what each field of the row type stands for
   * @param rowType the row that the expressions were written against
   */
  public FilterTranslator(List<Column> columns, RowType rowType, ZoneId zone) {
    this.columns = columns;
    this.rowType = rowType;
    this.zone = zone;
  }

  public Filter translate(ResolvedExpression expression) {
    if (!(expression instanceof CallExpression call)) {
      return isBoolean(expression, true);
    }
    FunctionDefinition function = call.getFunctionDefinition();
    List<ResolvedExpression> arguments = call.getResolvedChildren();
    List<Operator> operators = COMPARISONS.get(function);
    if (operators != null) {
      return Filter.or(operators.stream().map(operator -> compare(operator, arguments)).toList());
    } else if (function == BuiltInFunctionDefinitions.AND) {
      return Filter.and(arguments.stream().map(this::translate).toList());
    } else if (function == BuiltInFunctionDefinitions.OR) {
      return Filter.or(arguments.stream().map(this::translate).toList());
    } else if (function == BuiltInFunctionDefinitions.IS_NULL
        || function == BuiltInFunctionDefinitions.IS_NOT_NULL) {
      boolean expected = function == BuiltInFunctionDefinitions.IS_NULL;
      return test(arguments.get(0), operand -> new Filter.IsNull(operand.column(), expected));
    } else if (function == BuiltInFunctionDefinitions.NOT
        || function == BuiltInFunctionDefinitions.IS_FALSE) {
      return isBoolean(arguments.get(0), false);
    } else if (function == BuiltInFunctionDefinitions.IS_TRUE) {
      return translate(arguments.get(0));
    } else if (function == BuiltInFunctionDefinitions.LIKE && arguments.size() == 2) {
      return like(arguments.get(0), arguments.get(1));
    }
    return Filter.ALL;
  }

  private Filter isBoolean(ResolvedExpression expression, boolean expected) {
    return test(expression, operand -> operand.compare(Operator.EQ, expected, zone));
  }

  private Filter compare(Operator operator, List<ResolvedExpression> sides) {
    boolean literalFirst = sides.get(0) instanceof ValueLiteralExpression;
    Operator facing = literalFirst ? operator.mirrored() : operator;
    return literal(sides.get(literalFirst ? 0 : 1))
        .map(value -> test(sides.get(literalFirst ? 1 : 0), o -> o.compare(facing, value, zone)))
        .orElse(Filter.ALL);
  }

  /** Whatever else a pattern asks, its longest run of plain characters must occur. */
  private Filter like(ResolvedExpression text, ResolvedExpression pattern) {
    if (!(literal(pattern).orElse(null) instanceof String like) || like.contains("\\")) {
      return Filter.ALL;
    }
    return Arrays.stream(like.split("[%_]"))
        .max(Comparator.comparingInt(String::length))
        .map(piece -> test(text, operand -> operand.contains(piece)))
        .orElse(Filter.ALL);
  }

  private static Optional<Object> literal(ResolvedExpression expression) {
    return expression instanceof ValueLiteralExpression literal
        ? literal.getValueAs(Object.class)
        : Optional.empty();
  }

  private Filter test(ResolvedExpression expression, Function<Operand, Filter> test) {
    return operand(expression).map(test).orElse(Filter.ALL);
  }

  private Optional<Operand> operand(ResolvedExpression expression) {
    // By name, since under a pushed watermark the indexes are those of another row type.
    if (expression instanceof FieldReferenceExpression field) {
      return resolve(field.getName());
    } else if (expression instanceof NestedFieldReferenceExpression nested) {
      return resolve(nested.getFieldNames());
    } else if (expression instanceof CallExpression call
        && call.getFunctionDefinition() == BuiltInFunctionDefinitions.CAST) {
      return operand(call.getResolvedChildren().get(0))
          .flatMap(inner -> inner.castTo(call.getOutputDataType().getLogicalType()));
    }
    return Optional.empty();
  }

  private Optional<Operand> resolve(String... names) {
    int index = rowType.getFieldIndex(names[0]);
    if (index < 0) {
      return Optional.empty();
    }
    Column column = columns.get(index);
    LogicalType type = rowType.getTypeAt(index);
    for (int depth = 1; depth < names.length; depth++) {
      if (!(type instanceof RowType row && column instanceof Column.Physical parent)) {
        return Optional.empty();
      }
      int field = row.getFieldIndex(names[depth]);
      column = parent.field(field);
      type = row.getTypeAt(field);
    }
    return Optional.of(new Operand(column, type, type));
  }
}
