package io.sluice.query;

import static io.sluice.query.Refusals.require;

import io.sluice.kafka.catalog.CatalogLogin;
import io.sluice.query.sink.KafkaOutput;
import io.sluice.script.Catalogs;
import io.sluice.script.SqlScript;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.streaming.api.environment.LocalStreamEnvironment;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.api.internal.TableEnvironmentInternal;
import org.apache.flink.table.catalog.CatalogDescriptor;
import org.apache.flink.table.operations.ModifyOperation;
import org.apache.flink.table.operations.Operation;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.table.operations.StatementSetOperation;
import org.apache.flink.table.operations.command.SetOperation;
import org.jspecify.annotations.Nullable;

/** The catalogs and Flink settings in which a script runs. */
final class Session {
  private static final String WATCH_OPTION = "source.monitor-interval";
  private static final String WATCH_INTERVAL = "1 s";

  final Map<String, String> kafkaOptions = new HashMap<>();
  final Map<String, String> csvOptions = new HashMap<>();
  final Configuration config = new Configuration();
  @Nullable String bootstrapServers;
  @Nullable Path csvFolder;
  @Nullable Duration watermark;

  /** A table that was made in the user's own session. */
  Table adopt(Table table) {
    require(
        bootstrapServers == null && csvFolder == null && csvOptions.isEmpty() && watermark == null,
        "kafka, csv and watermark set up the catalogs of a script. A Table has its own already: use StreamingQuery.sql, or declare the watermark where its source is defined.");
    return table;
  }

  Table run(List<SqlScript.Statement> statements) {
    require(!statements.isEmpty(), "The script has no query.");
    StreamTableEnvironment tables = open();
    for (SqlScript.Statement statement : statements.subList(0, statements.size() - 1)) {
      Operation operation = parse(tables, statement);
      require(
          !(operation instanceof QueryOperation
              || operation instanceof ModifyOperation
              || operation instanceof StatementSetOperation),
          "Line %d: only the last statement may read or write rows.",
          statement.line());
      if (operation instanceof SetOperation set && set.getKey().isPresent()) {
        tables.getConfig().set(set.getKey().get().strip(), set.getValue().orElseThrow());
      } else {
        ((TableEnvironmentInternal) tables).executeInternal(operation);
      }
    }
    SqlScript.Statement last = statements.get(statements.size() - 1);
    require(
        parse(tables, last) instanceof QueryOperation,
        "Line %d: the last statement must be a query, such as a SELECT. The sink takes the place of INSERT.",
        last.line());
    return tables.sqlQuery(last.text());
  }

  /** How to reach the catalog's cluster, as options of a table. */
  Map<String, String> clientOptions() {
    if (bootstrapServers == null) {
      return Map.of();
    }
    Map<String, String> catalog = new HashMap<>(kafkaOptions);
    catalog.put(KafkaOutput.BROKERS, bootstrapServers);
    return CatalogLogin.asTableOptions(catalog);
  }

  private static Operation parse(StreamTableEnvironment tables, SqlScript.Statement statement) {
    return ((TableEnvironmentInternal) tables).getParser().parse(statement.inPlace()).get(0);
  }

  private StreamTableEnvironment open() {
    require(
        bootstrapServers != null || kafkaOptions.isEmpty(),
        "The options %s are for the Kafka catalog, which needs brokers.",
        kafkaOptions.keySet());
    require(
        bootstrapServers != null || watermark == null,
        "The watermark setting is for the topics of the Kafka catalog. For another table, put a WATERMARK clause in its DDL.");
    StreamExecutionEnvironment streams = StreamExecutionEnvironment.getExecutionEnvironment(config);
    if (streams instanceof LocalStreamEnvironment
        && !config.contains(CoreOptions.DEFAULT_PARALLELISM)) {
      // Flink would take the number of cores, and a reader with no partition stalls watermarks.
      streams.setParallelism(1);
    }
    StreamTableEnvironment tables =
        StreamTableEnvironment.create(streams, EnvironmentSettings.inStreamingMode());
    Map<String, String> streaming = new HashMap<>(kafkaOptions);
    streaming.put("stream", "true");
    if (watermark != null) {
      streaming.put("watermark", watermark.toMillis() + " ms");
    }
    Map<String, Map<String, String>> catalogs =
        Catalogs.of(bootstrapServers, streaming, csvFolder, csvOptions);
    catalogs.forEach(
        (name, options) -> {
          Configuration catalog = Configuration.fromMap(options);
          if (name.equals(Catalogs.FILES) && !options.containsKey(WATCH_OPTION)) {
            catalog.setString(WATCH_OPTION, WATCH_INTERVAL);
          }
          tables.createCatalog(name, CatalogDescriptor.of(name, catalog));
        });
    catalogs.keySet().stream().findFirst().ifPresent(tables::useCatalog);
    return tables;
  }
}
