package io.sluice.core.filter;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.apache.flink.table.expressions.CallExpression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.expressions.ValueLiteralExpression;
import org.apache.flink.table.functions.BuiltInFunctionDefinitions;
import org.apache.flink.table.functions.FunctionDefinition;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/** Times such as {@code CURRENT_TIMESTAMP - INTERVAL '1' HOUR}, which only ever move forwards. */
final class RelativeTimes {
  private RelativeTimes() {}

  /** The earliest value that such an expression has in a query that starts at this time. */
  static Optional<Instant> earliest(ResolvedExpression expression, Instant queryStart) {
    if (!(expression instanceof CallExpression call) || !holdsExactInstants(call)) {
      return Optional.empty();
    }
    FunctionDefinition function = call.getFunctionDefinition();
    List<ResolvedExpression> arguments = call.getResolvedChildren();
    if (function == BuiltInFunctionDefinitions.CURRENT_TIMESTAMP
        || function == BuiltInFunctionDefinitions.NOW) {
      return Optional.of(queryStart);
    } else if (function == BuiltInFunctionDefinitions.CAST) {
      return earliest(arguments.get(0), queryStart);
    }
    boolean adds = function == BuiltInFunctionDefinitions.PLUS;
    if ((adds || function == BuiltInFunctionDefinitions.MINUS)
        && arguments.get(1) instanceof ValueLiteralExpression interval
        && interval.getValueAs(Object.class).orElse(null) instanceof Duration step) {
      return earliest(arguments.get(0), queryStart)
          .map(time -> adds ? time.plus(step) : time.minus(step));
    }
    return Optional.empty();
  }

  private static boolean holdsExactInstants(CallExpression call) {
    LogicalType type = call.getOutputDataType().getLogicalType();
    return type.is(LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE)
        && LogicalTypeChecks.getPrecision(type) >= 3;
  }
}
