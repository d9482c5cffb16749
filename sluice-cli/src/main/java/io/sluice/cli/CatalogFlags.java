package io.sluice.cli;

import io.sluice.script.Catalogs;
import io.sluice.script.ClientProperties;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say which catalogs a session has. */
final class CatalogFlags {
  @Option(
      names = "--kafka",
      paramLabel = "HOST:PORT",
      description = "Brokers whose topics are the catalog `kafka`.")
  private @Nullable String brokers;

  @Option(
      names = "--kafka-config",
      paramLabel = "FILE",
      description = "A Kafka client's properties file, for TLS or a login.")
  private @Nullable Path clientProperties;

  @Option(
      names = "--registry",
      paramLabel = "URL",
      description = "The schema registry of those brokers.")
  private @Nullable String registry;

  @Option(
      names = "--csv",
      paramLabel = "DIR",
      description = "A folder whose CSV files are the catalog `files`.")
  private @Nullable Path folder;

  @Option(
      names = "--csv-option",
      paramLabel = "KEY=VALUE",
      description = "An option of that catalog, such as csv.header=false. Repeat it for more.")
  private Map<String, String> csvOptions = new HashMap<>();

  @Option(
      names = "--catalog-store",
      paramLabel = "DIR",
      description = "Keeps what CREATE CATALOG makes for later sessions, but no secret.")
  private @Nullable Path store;

  /** The options of each catalog, by its name. */
  Map<String, Map<String, String>> catalogs() {
    if (brokers == null && (registry != null || clientProperties != null)) {
      throw new IllegalArgumentException("--registry and --kafka-config need --kafka.");
    }
    Map<String, String> kafka = new HashMap<>();
    if (clientProperties != null) {
      kafka.putAll(ClientProperties.asOptions(clientProperties));
    }
    if (registry != null) {
      kafka.put("schema-registry.url", registry);
    }
    return Catalogs.of(brokers, kafka, folder, csvOptions);
  }

  /** The Flink settings that these flags stand for. */
  Configuration settings() {
    return store == null ? new Configuration() : SecretFreeStoreFactory.settings(store);
  }
}
