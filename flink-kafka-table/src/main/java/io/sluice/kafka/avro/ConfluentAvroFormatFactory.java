package io.sluice.kafka.avro;

import io.sluice.kafka.format.PlannedFormat;
import io.sluice.kafka.format.PlannedFormatFactory;
import io.sluice.kafka.registry.RegistryOptions;
import io.sluice.kafka.registry.RegistrySettings;
import java.util.HashSet;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.ReadableConfig;

/** The {@code avro-confluent} format. */
@Internal
public final class ConfluentAvroFormatFactory implements PlannedFormatFactory {
  public static final String IDENTIFIER = "avro-confluent";

  public static final ConfigOption<String> SCHEMA =
      ConfigOptions.key("schema")
          .stringType()
          .noDefaultValue()
          .withFallbackKeys("schema-registry.schema")
          .withDescription("Supplies a source's defaults and aliases; a sink writes with it.");

  public static final ConfigOption<Integer> SCHEMA_ID =
      ConfigOptions.key("schema-id")
          .intType()
          .noDefaultValue()
          .withDescription("A sink writes with the registry's schema of this id.");

  static final ConfigOption<String> SUBJECT =
      ConfigOptions.key("subject")
          .stringType()
          .noDefaultValue()
          .withFallbackKeys("schema-registry.subject")
          .withDescription("A sink's subject, if not <topic>-value or <topic>-key.");

  static final ConfigOption<Boolean> AUTO_REGISTER =
      ConfigOptions.key("auto-register")
          .booleanType()
          .defaultValue(true)
          .withDescription("If false, a sink uses a schema that its subject has already.");

  @Override
  public String identifier() {
    return IDENTIFIER;
  }

  @Override
  public Set<ConfigOption<?>> options() {
    Set<ConfigOption<?>> options = new HashSet<>(RegistryOptions.ALL);
    options.addAll(Set.of(SCHEMA, SCHEMA_ID, SUBJECT, AUTO_REGISTER, AvroFormatFactory.EPOCH_UNIT));
    return options;
  }

  @Override
  public PlannedFormat create(Context context) {
    ReadableConfig options = context.options();
    RegistrySettings registry = RegistrySettings.of(options, context.prefix());
    boolean autoRegister =
        options
            .getOptional(AUTO_REGISTER)
            .or(() -> registry.property("auto.register.schemas").map(Boolean::valueOf))
            .orElse(true);
    return new ConfluentAvroFormat(
        registry,
        options.get(SCHEMA),
        new ConfluentAvroFormat.Writing(
            options.get(SUBJECT), context.key(), autoRegister, options.get(SCHEMA_ID)),
        AvroFormatFactory.timeRules(context));
  }
}
