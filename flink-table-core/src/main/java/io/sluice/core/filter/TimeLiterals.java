package io.sluice.core.filter;

import java.time.LocalTime;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.expressions.CallExpression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.expressions.ValueLiteralExpression;

/**
 * Flink 2.2's RexNodeToExpressionConverter offers a source {@code TIME '10:00:00.250'} as a
 * TIME(0). Handed back as it came, the filter that Flink goes on to test has lost the fraction.
 */
@Internal
public final class TimeLiterals {
  private TimeLiterals() {}

  /** The same filters, with each TIME literal typed so that its milliseconds stay. */
  public static List<ResolvedExpression> keepMillis(List<ResolvedExpression> filters) {
    return filters.stream().map(TimeLiterals::retype).toList();
  }

  private static ResolvedExpression retype(ResolvedExpression expression) {
    if (expression instanceof CallExpression call) {
      return call.replaceArgs(keepMillis(call.getResolvedChildren()), call.getOutputDataType());
    } else if (expression instanceof ValueLiteralExpression literal
        && literal.getValueAs(Object.class).orElse(null) instanceof LocalTime time
        && time.getNano() != 0) {
      return new ValueLiteralExpression(time, DataTypes.TIME(3).notNull());
    }
    return expression;
  }
}
