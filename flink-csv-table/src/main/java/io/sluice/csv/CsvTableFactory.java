package io.sluice.csv;

import io.sluice.core.scan.OnError;
import io.sluice.core.text.TimeRules;
import io.sluice.csv.options.CsvFormat;
import io.sluice.csv.options.CsvOptions;
import io.sluice.csv.read.TableSpec;
import io.sluice.csv.scan.CsvTableSource;
import io.sluice.csv.scan.FileListing;
import io.sluice.csv.scan.ScanSpec;
import io.sluice.csv.sink.CsvTableSink;
import java.util.Collections;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.table.FileSystemConnectorOptions;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.lookup.LookupOptions;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.logical.RowType;

/** Makes the sources and sinks of {@code 'connector' = 'csv-table'}. */
@Internal
public final class CsvTableFactory implements DynamicTableSourceFactory, DynamicTableSinkFactory {

  private final boolean mayOverwrite;
  private final Function<Context, Optional<TableSpec>> hinted;

  public CsvTableFactory() {
    this(true, context -> Optional.empty());
  }

  private CsvTableFactory(boolean mayOverwrite, Function<Context, Optional<TableSpec>> hinted) {
    this.mayOverwrite = mayOverwrite;
    this.hinted = hinted;
  }

  /**
   * The factory for a catalog's tables, through which no statement may delete a file.
   *
   * @param hinted the table as a scan's hints make it, if they bear on what was inferred
   */
  public static CsvTableFactory forCatalog(Function<Context, Optional<TableSpec>> hinted) {
    return new CsvTableFactory(false, hinted);
  }

  @Override
  public String factoryIdentifier() {
    return CsvOptions.CONNECTOR;
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of(CsvOptions.PATH);
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    Set<ConfigOption<?>> options = new HashSet<>(CsvFormat.OPTIONS);
    Collections.addAll(
        options,
        OnError.OPTION,
        CsvOptions.DEAD_LETTER_PATH,
        CsvOptions.FAIL_ON_DATA_LOSS,
        CsvOptions.SPLIT_SIZE,
        CsvOptions.COMPRESSION,
        FactoryUtil.SOURCE_PARALLELISM,
        FactoryUtil.SINK_PARALLELISM,
        FileSystemConnectorOptions.PARTITION_DEFAULT_NAME,
        FileSystemConnectorOptions.SOURCE_MONITOR_INTERVAL,
        FileSystemConnectorOptions.SOURCE_PATH_REGEX_PATTERN,
        FileSystemConnectorOptions.SOURCE_REPORT_STATISTICS,
        FileSystemConnectorOptions.SINK_ROLLING_POLICY_FILE_SIZE,
        FileSystemConnectorOptions.SINK_ROLLING_POLICY_ROLLOVER_INTERVAL,
        FileSystemConnectorOptions.SINK_ROLLING_POLICY_INACTIVITY_INTERVAL,
        FileSystemConnectorOptions.SINK_ROLLING_POLICY_CHECK_INTERVAL,
        LookupOptions.CACHE_TYPE,
        LookupOptions.FULL_CACHE_RELOAD_STRATEGY,
        LookupOptions.FULL_CACHE_PERIODIC_RELOAD_INTERVAL,
        LookupOptions.FULL_CACHE_PERIODIC_RELOAD_SCHEDULE_MODE,
        LookupOptions.FULL_CACHE_TIMED_RELOAD_ISO_TIME,
        LookupOptions.FULL_CACHE_TIMED_RELOAD_INTERVAL_IN_DAYS);
    return options;
  }

  @Override
  public DynamicTableSource createDynamicTableSource(Context context) {
    Configuration options = validOptions(context);
    TableSpec table = hinted.apply(context).orElseGet(() -> table(context, options));
    return new CsvTableSource(ScanSpec.of(table, options), options);
  }

  @Override
  public DynamicTableSink createDynamicTableSink(Context context) {
    Configuration options = validOptions(context);
    return new CsvTableSink(
        table(context, options), FileListing.of(options), options, mayOverwrite);
  }

  private Configuration validOptions(Context context) {
    FactoryUtil.TableFactoryHelper helper = FactoryUtil.createTableFactoryHelper(this, context);
    Configuration options = Configuration.fromMap(context.getCatalogTable().getOptions());
    // Taken so that a table moves over from the filesystem connector by changing one word.
    if ("csv".equals(options.get(FactoryUtil.FORMAT))) {
      helper.validateExcept(FactoryUtil.FORMAT.key());
    } else {
      helper.validate();
    }
    return options;
  }

  private static TableSpec table(Context context, Configuration options) {
    return TableSpec.of(
        (RowType) context.getPhysicalRowDataType().getLogicalType(),
        context.getCatalogTable().getPartitionKeys(),
        options,
        TimeRules.sessionZone(context.getConfiguration()));
  }
}
