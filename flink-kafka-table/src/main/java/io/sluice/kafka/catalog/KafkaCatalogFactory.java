package io.sluice.kafka.catalog;

import static org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions.PROPS_BOOTSTRAP_SERVERS;

import io.sluice.core.catalog.StoredOptions;
import io.sluice.kafka.client.ClientSettings;
import io.sluice.kafka.registry.RegistryOptions;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.catalog.Catalog;
import org.apache.flink.table.factories.CatalogFactory;
import org.apache.flink.table.factories.FactoryUtil;

/** The catalog of type {@code kafka}. */
@Internal
public final class KafkaCatalogFactory implements CatalogFactory {
  /** A setting of the session, for a shell that chooses the runtime mode for each statement. */
  public static final ConfigOption<Boolean> STREAM_TOPICS =
      ConfigOptions.key("sluice.stream-topics")
          .booleanType()
          .defaultValue(false)
          .withDescription(
              "Whether in streaming mode a topic is a stream, unless hinted otherwise.");

  static final String REGISTRY_PREFIX = "schema-registry.";

  static final ConfigOption<String> USER =
      ConfigOptions.key("user").stringType().noDefaultValue().withDescription("The SASL user.");

  static final ConfigOption<String> PASSWORD =
      ConfigOptions.key("password")
          .stringType()
          .noDefaultValue()
          .withDescription("The SASL password.");

  static final ConfigOption<Boolean> STREAM =
      ConfigOptions.key("stream")
          .booleanType()
          .defaultValue(false)
          .withDescription("Whether a streaming query goes on past the records that are there.");

  static final ConfigOption<Duration> WATERMARK =
      ConfigOptions.key("watermark")
          .durationType()
          .noDefaultValue()
          .withDescription("Makes the record timestamp event time, with this delay.");

  @Override
  public String factoryIdentifier() {
    return "kafka";
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of(PROPS_BOOTSTRAP_SERVERS);
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    Set<ConfigOption<?>> options =
        new HashSet<>(
            Set.of(USER, PASSWORD, STREAM, WATERMARK, TopicFilter.INCLUDE, TopicFilter.EXCLUDE));
    for (ConfigOption<?> option : RegistryOptions.ALL) {
      ConfigOptions.OptionBuilder key = ConfigOptions.key(REGISTRY_PREFIX + option.key());
      options.add(
          option == RegistryOptions.PROPERTIES
              ? key.mapType().noDefaultValue()
              : key.stringType().noDefaultValue());
    }
    return options;
  }

  @Override
  public Catalog createCatalog(Context stored) {
    Context context = StoredOptions.repair(stored);
    FactoryUtil.createCatalogFactoryHelper(this, context).validateExcept(ClientSettings.PREFIX);
    Configuration options = Configuration.fromMap(context.getOptions());
    Connection connection = new Connection(options);
    TopicFilter filter = TopicFilter.of(options);
    return new KafkaCatalog(
        context.getName(),
        connection,
        filter,
        new TopicTables(connection, options.get(STREAM), options.get(WATERMARK)));
  }
}
