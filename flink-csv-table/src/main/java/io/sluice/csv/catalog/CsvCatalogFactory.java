package io.sluice.csv.catalog;

import static java.util.Objects.requireNonNull;

import io.sluice.core.catalog.StoredOptions;
import io.sluice.core.scan.OnError;
import io.sluice.csv.options.CsvFormat;
import io.sluice.csv.options.CsvOptions;
import io.sluice.csv.scan.FileListing;
import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.connector.file.table.FileSystemConnectorOptions;
import org.apache.flink.core.fs.Path;
import org.apache.flink.table.catalog.Catalog;
import org.apache.flink.table.factories.CatalogFactory;
import org.apache.flink.table.factories.FactoryUtil;

/** Makes the catalogs of {@code 'type' = 'csv'}. */
@Internal
public final class CsvCatalogFactory implements CatalogFactory {

  @Override
  public String factoryIdentifier() {
    return "csv";
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of(CsvOptions.PATH);
  }

  /** These are passed on to every table. */
  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    Set<ConfigOption<?>> options = new HashSet<>(CsvFormat.OPTIONS);
    Collections.addAll(
        options,
        OnError.OPTION,
        CsvOptions.DEAD_LETTER_PATH,
        CsvOptions.FAIL_ON_DATA_LOSS,
        FileSystemConnectorOptions.SOURCE_MONITOR_INTERVAL);
    return options;
  }

  @Override
  public Catalog createCatalog(CatalogFactory.Context stored) {
    CatalogFactory.Context context = StoredOptions.repair(stored);
    FactoryUtil.createCatalogFactoryHelper(this, context).validate();
    Map<String, String> options = new TreeMap<>(context.getOptions());
    options.keySet().retainAll(optionalOptions().stream().map(ConfigOption::key).toList());
    Path folder =
        FileListing.absolute(requireNonNull(context.getOptions().get(CsvOptions.PATH.key())));
    return new CsvCatalog(context.getName(), folder, new TableInference(options));
  }
}
