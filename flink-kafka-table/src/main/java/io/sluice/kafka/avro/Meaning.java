package io.sluice.kafka.avro;

import io.sluice.core.text.EpochUnit;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.flink.table.types.logical.LogicalType;
import org.jspecify.annotations.Nullable;

/**
 * What a schema's logical type says of its values. As the specification demands, one that is
 * unknown or invalid says nothing.
 *
 * @param digits the fraction digits of a second that a time counts, or a decimal's scale
 */
record Meaning(Kind kind, int digits) {
  enum Kind {
    PLAIN,
    DECIMAL,
    UUID,
    DATE,
    TIME,
    INSTANT,
    LOCAL_TIMESTAMP
  }

  private static final Meaning PLAIN = new Meaning(Kind.PLAIN, 0);

  static Meaning of(Schema schema) {
    if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
      return new Meaning(Kind.DECIMAL, decimal.getScale());
    }
    // By name, since this version of the library knows neither nanoseconds nor a fixed UUID.
    return switch (schema.getType().getName() + " " + schema.getProp("logicalType")) {
      case "fixed uuid" -> schema.getFixedSize() == 16 ? new Meaning(Kind.UUID, 0) : PLAIN;
      case "int date" -> new Meaning(Kind.DATE, 0);
      case "int time-millis" -> new Meaning(Kind.TIME, 3);
      case "long time-micros" -> new Meaning(Kind.TIME, 6);
      case "long timestamp-millis" -> new Meaning(Kind.INSTANT, 3);
      case "long timestamp-micros" -> new Meaning(Kind.INSTANT, 6);
      case "long timestamp-nanos" -> new Meaning(Kind.INSTANT, 9);
      case "long local-timestamp-millis" -> new Meaning(Kind.LOCAL_TIMESTAMP, 3);
      case "long local-timestamp-micros" -> new Meaning(Kind.LOCAL_TIMESTAMP, 6);
      case "long local-timestamp-nanos" -> new Meaning(Kind.LOCAL_TIMESTAMP, 9);
      default -> PLAIN;
    };
  }

  /** As {@link #of}, but a bare number takes the meaning that a time column leaves it, if any. */
  static Meaning of(Schema schema, LogicalType column, @Nullable EpochUnit unit) {
    Meaning stated = of(schema);
    boolean isInt = schema.getType() == Schema.Type.INT;
    if (stated.kind != Kind.PLAIN || !(isInt || schema.getType() == Schema.Type.LONG)) {
      return stated;
    }
    return switch (column.getTypeRoot()) {
      case DATE -> isInt ? new Meaning(Kind.DATE, 0) : PLAIN;
      case TIME_WITHOUT_TIME_ZONE -> isInt ? new Meaning(Kind.TIME, 3) : PLAIN;
      case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
          unit == null ? PLAIN : new Meaning(Kind.INSTANT, digits(unit));
      default -> PLAIN;
    };
  }

  boolean isTimestamp() {
    return kind == Kind.INSTANT || kind == Kind.LOCAL_TIMESTAMP;
  }

  private static int digits(EpochUnit unit) {
    return switch (unit) {
      case SECONDS -> 0;
      case MILLIS -> 3;
      case MICROS -> 6;
      case NANOS -> 9;
    };
  }
}
