package io.sluice.cli;

import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.catalog.CatalogStore;
import org.apache.flink.table.catalog.FileCatalogStoreFactoryOptions;
import org.apache.flink.table.factories.CatalogStoreFactory;

/** Lets Flink find the store behind {@code --catalog-store}. */
@Internal
public final class SecretFreeStoreFactory implements CatalogStoreFactory {
  private static final String KIND = "secret-free";

  private String folder = "";

  static Configuration settings(Path folder) {
    return Configuration.fromMap(
        Map.of(
            "table.catalog-store.kind",
            KIND,
            "table.catalog-store." + KIND + ".path",
            folder.toAbsolutePath().toString()));
  }

  @Override
  public void open(Context context) {
    folder = Configuration.fromMap(context.getOptions()).get(FileCatalogStoreFactoryOptions.PATH);
  }

  @Override
  public CatalogStore createCatalogStore() {
    return new SecretFreeStore(folder);
  }

  @Override
  public void close() {}

  @Override
  public String factoryIdentifier() {
    return KIND;
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of(FileCatalogStoreFactoryOptions.PATH);
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return Set.of();
  }
}
