package io.sluice.core.row;

import org.apache.flink.annotation.Internal;
import org.apache.flink.table.types.logical.LogicalType;
import org.jspecify.annotations.Nullable;

/**
 * A value that its column cannot hold.
 *
 * @param value the value as the record has it, shortened; null for a NULL
 * @param dropsRow whether NULL cannot stand in for it, since the column is NOT NULL or a key
 */
@Internal
public record BadValue(
    String column, LogicalType type, @Nullable String value, String reason, boolean dropsRow) {

  public String describe() {
    String got = value == null ? "NULL" : '"' + value + '"';
    return "column '%s' is %s but got %s: %s"
        .formatted(column, Target.shorten(type.asSummaryString()), got, reason);
  }
}
