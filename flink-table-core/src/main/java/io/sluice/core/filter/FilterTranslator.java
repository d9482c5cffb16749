package io.sluice.core.filter;

import io.sluice.core.filter.Filter.Operator;
import java.time.Instant;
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
import org.jspecify.annotations.Nullable;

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
  private final @Nullable Instant queryStart;

  /**
   * @param columns what each field of the row type stands for
   * @param rowType the row that the expressions were written against
   * @param queryStart no later than any CURRENT_TIMESTAMP; null to pass over such filters
   */
  public FilterTranslator(
      List<Column> columns, RowType rowType, ZoneId zone, @Nullable Instant queryStart) {
    this.queryStart = queryStart;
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

  /** The same expression, such that it is translated alike once the metadata columns are gone. */
  public ResolvedExpression withoutMetadataColumns(ResolvedExpression expression) {
    if (expression instanceof CallExpression call) {
      return call.replaceArgs(
          call.getResolvedChildren().stream().map(this::withoutMetadataColumns).toList(),
          call.getOutputDataType());
    }
    List<String> path = path(expression);
    if (!path.isEmpty()
        && resolve(path.subList(0, 1)).map(Operand::column).orElse(null)
            instanceof Column.Metadata metadata) {
      return path.size() == 1
          ? MetadataStandIns.of(metadata.key(), expression.getOutputDataType())
          : new ValueLiteralExpression(null, expression.getOutputDataType().nullable());
    }
    return expression;
  }

  private Filter isBoolean(ResolvedExpression expression, boolean expected) {
    return test(expression, operand -> operand.compare(Operator.EQ, expected, zone));
  }

  private Filter compare(Operator operator, List<ResolvedExpression> sides) {
    boolean columnFirst = operand(sides.get(0)).isPresent();
    Operator facing = columnFirst ? operator : operator.mirrored();
    ResolvedExpression value = sides.get(columnFirst ? 1 : 0);
    return literal(value)
        .or(() -> facing == Operator.GT || facing == Operator.GE ? floor(value) : Optional.empty())
        .map(bound -> test(sides.get(columnFirst ? 0 : 1), o -> o.compare(facing, bound, zone)))
        .orElse(Filter.ALL);
  }

  private Optional<Instant> floor(ResolvedExpression time) {
    return queryStart == null ? Optional.empty() : RelativeTimes.earliest(time, queryStart);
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
    if (expression instanceof CallExpression call) {
      LogicalType type = call.getOutputDataType().getLogicalType();
      return call.getFunctionDefinition() == BuiltInFunctionDefinitions.CAST
          ? operand(call.getResolvedChildren().get(0)).flatMap(inner -> inner.castTo(type))
          : MetadataStandIns.key(call)
              .map(key -> new Operand(new Column.Metadata(key), type, type));
    }
    return resolve(path(expression));
  }

  /** By name, since under a pushed watermark the indexes are those of another row type. */
  private static List<String> path(ResolvedExpression expression) {
    if (expression instanceof NestedFieldReferenceExpression nested) {
      return List.of(nested.getFieldNames());
    }
    return expression instanceof FieldReferenceExpression field
        ? List.of(field.getName())
        : List.of();
  }

  private Optional<Operand> resolve(List<String> names) {
    int index = names.isEmpty() ? -1 : rowType.getFieldIndex(names.get(0));
    if (index < 0) {
      return Optional.empty();
    }
    Column column = columns.get(index);
    LogicalType type = rowType.getTypeAt(index);
    for (int depth = 1; depth < names.size(); depth++) {
      if (!(type instanceof RowType row && column instanceof Column.Physical parent)) {
        return Optional.empty();
      }
      int field = row.getFieldIndex(names.get(depth));
      column = parent.field(field);
      type = row.getTypeAt(field);
    }
    return Optional.of(new Operand(column, type, type));
  }
}
