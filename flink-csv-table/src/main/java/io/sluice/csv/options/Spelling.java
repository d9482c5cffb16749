package io.sluice.csv.options;

import io.sluice.core.text.TimeRules;
import java.io.Serializable;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.jspecify.annotations.Nullable;

/**
 * How values are spelled in cells.
 *
 * @param decimalMark null where each file is to show its own
 * @param readsBrackets whether an ARRAY may also be a list in braces or square brackets
 */
@Internal
public record Spelling(
    @Nullable String nullLiteral,
    @Nullable DecimalMark decimalMark,
    @Nullable TimePattern datePattern,
    @Nullable TimePattern timestampPattern,
    TimeRules time,
    String elementDelimiter,
    boolean readsBrackets,
    boolean escapeFormulas,
    boolean scientificDecimals)
    implements Serializable {

  /** The pattern that the user gave for this type, if any. */
  public @Nullable TimePattern patternOf(LogicalType type) {
    if (type.is(LogicalTypeRoot.DATE)) {
      return datePattern;
    }
    return type.is(LogicalTypeFamily.TIMESTAMP) ? timestampPattern : null;
  }
}
