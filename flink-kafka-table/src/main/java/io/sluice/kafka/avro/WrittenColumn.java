package io.sluice.kafka.avro;

import io.sluice.core.row.BadValue;
import io.sluice.core.row.Target;
import io.sluice.core.scan.BadRecordException;
import org.apache.avro.Schema;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.types.logical.LogicalType;
import org.jspecify.annotations.Nullable;

/**
 * A column or nested field of a sink, as errors name it.
 *
 * @param path empty for the whole row
 */
record WrittenColumn(String path, LogicalType type) {
  WrittenColumn field(String name, LogicalType fieldType) {
    return new WrittenColumn(path.isEmpty() ? name : path + "." + name, fieldType);
  }

  WrittenColumn element(LogicalType elementType) {
    return new WrittenColumn(path + "[]", elementType);
  }

  /** The column can never be written with this schema. */
  ValidationException mismatch(Schema schema, String advice) {
    return new ValidationException(
        "%s is %s, which cannot be written as the Avro %s%s"
            .formatted(
                path.isEmpty() ? "The row" : "Column '" + path + "'",
                type.asSummaryString(),
                AvroSchemas.describe(schema),
                advice));
  }

  /** This one value cannot be written. */
  BadRecordException refuse(@Nullable Object value, String reason) {
    String shown = value == null ? null : Target.shorten(value.toString());
    return new BadRecordException(
        "BAD_VALUE: cannot write Avro: "
            + new BadValue(path, type, shown, reason, true).describe());
  }
}
