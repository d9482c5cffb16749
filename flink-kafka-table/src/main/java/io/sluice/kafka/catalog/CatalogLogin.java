package io.sluice.kafka.catalog;

import io.sluice.kafka.client.ClientSettings;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.Configuration;

/** Lets a table outside a catalog reach the catalog's brokers. */
@Internal
public final class CatalogLogin {
  private CatalogLogin() {}

  /** The {@code properties.*} options that a catalog's stand for, with its secrets. */
  public static Map<String, String> asTableOptions(Map<String, String> catalogOptions) {
    Connection connection = new Connection(Configuration.fromMap(catalogOptions));
    Map<String, String> options = new HashMap<>(connection.brokerOptions());
    options.putAll(connection.secretsFor(connection.brokerOptions(), Map.of()));
    options.keySet().removeIf(key -> !key.startsWith(ClientSettings.PREFIX));
    return options;
  }
}
