package io.sluice.kafka.catalog;

import static io.sluice.kafka.catalog.KafkaCatalogFactory.STREAM;

import io.sluice.kafka.KafkaTableFactory;
import io.sluice.kafka.table.TableOptions;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.factories.FactoryUtil;

/**
 * Makes the sources and sinks of a catalog's tables, with its secrets, the end of a snapshot and
 * the hint {@code stream}.
 */
final class CatalogTableFactory implements DynamicTableSourceFactory, DynamicTableSinkFactory {
  private static final String BOUNDED_MODE = "scan.bounded.mode";
  private static final String SNAPSHOT_END = "latest-offset";

  private final Connection connection;
  private final boolean stream;

  /**
   * @param stream the catalog's option
   */
  CatalogTableFactory(Connection connection, boolean stream) {
    this.connection = connection;
    this.stream = stream;
  }

  @Override
  public DynamicTableSource createDynamicTableSource(Context context) {
    Map<String, String> options = new HashMap<>(context.getCatalogTable().getOptions());
    if (connector(context).equals(KafkaTableFactory.IDENTIFIER)) {
      Configuration.fromMap(options)
          .getOptional(STREAM)
          .ifPresent(hint -> applyHint(options, hint));
      if (options.remove(STREAM.key()) == null && endsByDefault(context)) {
        options.putIfAbsent(BOUNDED_MODE, SNAPSHOT_END);
      }
      return new KafkaTableFactory(secrets(context))
          .createDynamicTableSource(TableOptions.replacing(context, options));
    } else if (connector(context).equals(ClusterTableFactory.IDENTIFIER)) {
      options.putAll(secrets(context));
      return new ClusterTableFactory()
          .createDynamicTableSource(TableOptions.replacing(context, options));
    }
    // As it restores a plan, Flink also comes here for a temporary table in this catalog.
    return FactoryUtil.discoverFactory(
            context.getClassLoader(), DynamicTableSourceFactory.class, connector(context))
        .createDynamicTableSource(context);
  }

  /** In batch mode, a table that is given no end here has that of any Kafka table. */
  private boolean endsByDefault(Context context) {
    return !stream
        && !context.isTemporary()
        && !context.getConfiguration().get(KafkaCatalogFactory.STREAM_TOPICS);
  }

  private static void applyHint(Map<String, String> options, boolean stream) {
    if (stream) {
      // Spelled out, so that in batch mode Flink refuses a stream, where it would get a snapshot.
      options.put(BOUNDED_MODE, "unbounded");
    } else {
      TopicTables.readAsSnapshot(options);
      options.putIfAbsent(BOUNDED_MODE, SNAPSHOT_END);
    }
  }

  @Override
  public DynamicTableSink createDynamicTableSink(Context context) {
    if (!connector(context).equals(KafkaTableFactory.IDENTIFIER)) {
      throw new ValidationException(
          "Only the tables of the databases 'kafka' and 'typed' can be written to.");
    } else if (TopicTables.FRAMED_JSON.equals(context.getCatalogTable().getComment())) {
      throw new ValidationException(
          "The JSON of %s has a schema registry's frame, which Sluice does not write, so the topic's other readers would fail. To write plain JSON all the same, declare a table of your own."
              .formatted(context.getObjectIdentifier().asSummaryString()));
    }
    return new KafkaTableFactory(secrets(context)).createDynamicTableSink(context);
  }

  @Override
  public String factoryIdentifier() {
    return KafkaTableFactory.IDENTIFIER;
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of();
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return Set.of();
  }

  private Map<String, String> secrets(Context context) {
    return connection.secretsFor(
        context.getCatalogTable().getOptions(), context.getEnrichmentOptions());
  }

  private static String connector(Context context) {
    return context.getCatalogTable().getOptions().getOrDefault(FactoryUtil.CONNECTOR.key(), "");
  }
}
