package io.sluice.core.filter;

import java.util.List;
import java.util.Optional;
import org.apache.flink.table.expressions.CallExpression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.expressions.TypeLiteralExpression;
import org.apache.flink.table.expressions.ValueLiteralExpression;
import org.apache.flink.table.functions.BuiltInFunctionDefinitions;
import org.apache.flink.table.types.DataType;

/**
 * Spells a metadata column as {@code TRY_CAST('METADATA offset' AS BIGINT)}, in the filters that a
 * scan says it has taken. When Flink 2.2 merges scans or loads a compiled plan, its
 * DynamicTableSourceSpec gives those filters to a new source as if the table had physical columns
 * alone, and fails on any other. Flink never evaluates them. Compiled plans store this spelling.
 */
final class MetadataStandIns {
  private static final String PREFIX = "METADATA ";

  private MetadataStandIns() {}

  static ResolvedExpression of(String key, DataType type) {
    return CallExpression.permanent(
        BuiltInFunctionDefinitions.TRY_CAST,
        List.of(new ValueLiteralExpression(PREFIX + key), new TypeLiteralExpression(type)),
        type);
  }

  /** The key of the metadata column that an expression stands for, if it does. */
  static Optional<String> key(ResolvedExpression expression) {
    if (expression instanceof CallExpression call
        && call.getFunctionDefinition() == BuiltInFunctionDefinitions.TRY_CAST
        && call.getResolvedChildren().get(0) instanceof ValueLiteralExpression name) {
      return name.getValueAs(String.class)
          .filter(text -> text.startsWith(PREFIX))
          .map(text -> text.substring(PREFIX.length()));
    }
    return Optional.empty();
  }
}
