package io.sluice.kafka.avro;

import io.sluice.core.text.EpochUnit;
import io.sluice.core.text.TimeRules;
import io.sluice.kafka.format.PlannedFormat;
import io.sluice.kafka.format.PlannedFormatFactory;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;

/** The {@code avro} format. */
@Internal
public final class AvroFormatFactory implements PlannedFormatFactory {
  static final ConfigOption<String> SCHEMA =
      ConfigOptions.key("schema")
          .stringType()
          .noDefaultValue()
          .withDescription(
              "The writer's schema. Without it, the schema is derived from the table.");

  static final ConfigOption<Encoding> ENCODING =
      ConfigOptions.key("encoding")
          .enumType(Encoding.class)
          .defaultValue(Encoding.BINARY)
          .withDescription("Which of Avro's two encodings the records have.");

  static final ConfigOption<Boolean> LEGACY_TIMESTAMPS =
      ConfigOptions.key("timestamp_mapping.legacy")
          .booleanType()
          .defaultValue(true)
          .withDescription("If false, the derived schema has a local timestamp for a TIMESTAMP.");

  static final ConfigOption<EpochUnit> EPOCH_UNIT =
      ConfigOptions.key("epoch-unit")
          .enumType(EpochUnit.class)
          .noDefaultValue()
          .withDescription("The unit of a number without a logical type in a timestamp column.");

  enum Encoding {
    BINARY,
    JSON
  }

  @Override
  public String identifier() {
    return "avro";
  }

  @Override
  public Set<ConfigOption<?>> options() {
    return Set.of(SCHEMA, ENCODING, LEGACY_TIMESTAMPS, EPOCH_UNIT);
  }

  @Override
  public PlannedFormat create(Context context) {
    return new AvroFormat(
        context.options().get(SCHEMA),
        context.options().get(ENCODING) == Encoding.JSON,
        context.options().get(LEGACY_TIMESTAMPS),
        timeRules(context),
        context.prefix());
  }

  static TimeRules timeRules(Context context) {
    return new TimeRules(
        context.sessionZone(),
        context.options().get(EPOCH_UNIT),
        context.prefix() + EPOCH_UNIT.key());
  }
}
