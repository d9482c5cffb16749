package io.sluice.cli;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.GlobalConfiguration;
import org.apache.flink.table.catalog.CatalogDescriptor;
import org.apache.flink.table.catalog.FileCatalogStore;
import org.apache.flink.table.catalog.exceptions.CatalogException;

/** Flink's file store, which is clear text, but for the options that hold a secret. */
final class SecretFreeStore extends FileCatalogStore {
  /** What Flink's own list of sensitive names lacks. */
  private static final Pattern SECRET_NAME =
      Pattern.compile("(?i).*(?:user[.-]info|keystore\\.key)");

  private static final Pattern URL_WITH_LOGIN = Pattern.compile("://[^/\\s]*@");

  /** Kafka's config providers fill this in when a client starts. */
  private static final Pattern REFERENCE = Pattern.compile("\\$\\{[^}]+:[^}]+}");

  SecretFreeStore(String folder) {
    super(folder);
  }

  @Override
  public void storeCatalog(String name, CatalogDescriptor catalog) {
    Map<String, String> options = new TreeMap<>(catalog.getConfiguration().toMap());
    List<String> secrets =
        options.entrySet().stream()
            .filter(option -> isSecret(option.getKey(), option.getValue()))
            .map(Map.Entry::getKey)
            .toList();
    secrets.forEach(options::remove);
    // The rest is stored all the same, since ALTER CATALOG has removed the old entry by now.
    super.storeCatalog(name, CatalogDescriptor.of(name, Configuration.fromMap(options)));
    if (!secrets.isEmpty()) {
      throw new CatalogException(
          ("Catalog %s works in this session, but was stored without %s, because the store is clear"
                  + " text. Use ALTER CATALOG to give a reference such as ${file:PATH:KEY}"
                  + " instead: see docs/command-line.md.")
              .formatted(name, secrets));
    }
  }

  private static boolean isSecret(String name, String value) {
    boolean sensitive =
        GlobalConfiguration.isSensitive(name) || SECRET_NAME.matcher(name).matches();
    return URL_WITH_LOGIN.matcher(value).find()
        || (sensitive && !name.endsWith(".url") && !REFERENCE.matcher(value).matches());
  }
}
