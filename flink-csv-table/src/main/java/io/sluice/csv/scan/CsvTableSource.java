package io.sluice.csv.scan;

import io.sluice.core.scan.BadRecordException;
import io.sluice.core.scan.PushDownSource;
import io.sluice.csv.options.Compression;
import io.sluice.csv.options.CsvOptions;
import io.sluice.csv.read.CsvFile;
import io.sluice.csv.read.FileMetadata;
import io.sluice.csv.read.FileRange;
import io.sluice.csv.text.Block;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.table.FileSystemConnectorOptions;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.source.DataStreamScanProvider;
import org.apache.flink.table.connector.source.InputFormatProvider;
import org.apache.flink.table.connector.source.LookupTableSource;
import org.apache.flink.table.connector.source.abilities.SupportsStatisticReport;
import org.apache.flink.table.connector.source.lookup.FullCachingLookupProvider;
import org.apache.flink.table.connector.source.lookup.LookupOptions;
import org.apache.flink.table.connector.source.lookup.cache.trigger.PeriodicCacheReloadTrigger;
import org.apache.flink.table.connector.source.lookup.cache.trigger.TimedCacheReloadTrigger;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.plan.stats.TableStats;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.DataType;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A table's files, to scan or to look rows up in. */
@Internal
public final class CsvTableSource extends PushDownSource
    implements LookupTableSource, SupportsStatisticReport {
  private static final Logger LOG = LoggerFactory.getLogger(CsvTableSource.class);
  private static final Duration DEFAULT_RELOAD = Duration.ofHours(1);
  private static final int USUAL_COMPRESSION_RATIO = 4;

  private final ScanSpec spec;
  private final Configuration options;

  /**
   * @param options the table's options, for those that only the planner needs
   */
  public CsvTableSource(ScanSpec spec, Configuration options) {
    super(spec.table().type(), spec.table().format().spelling().time().zone());
    this.spec = spec;
    this.options = options;
  }

  @Override
  public ChangelogMode getChangelogMode() {
    return ChangelogMode.insertOnly();
  }

  @Override
  public Map<String, DataType> listReadableMetadata() {
    return FileMetadata.types();
  }

  @Override
  public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
    ReaderTime time = hasWatermarks() ? new ReaderTime(watermarks()) : null;
    CsvSource source = new CsvSource(spec, plan(), time);
    TypeInformation<RowData> type = InternalTypeInfo.of(plan().producedType());
    return new DataStreamScanProvider() {
      @Override
      public DataStream<RowData> produceDataStream(
          ProviderContext provider, StreamExecutionEnvironment environment) {
        DataStreamSource<RowData> stream =
            environment.fromSource(
                source, time == null ? watermarks() : time, asSummaryString(), type);
        provider.generateUid("csv").ifPresent(stream::uid);
        return result(stream);
      }

      @Override
      public boolean isBounded() {
        return source.getBoundedness() == Boundedness.BOUNDED;
      }

      @Override
      public Optional<Integer> getParallelism() {
        // A reader that waits for a file holds event time back until the others have read theirs.
        boolean oneReader = spec.monitorInterval() != null && hasWatermarks();
        return options
            .getOptional(FactoryUtil.SOURCE_PARALLELISM)
            .or(() -> oneReader ? Optional.of(1) : Optional.empty());
      }
    };
  }

  @Override
  public LookupRuntimeProvider getLookupRuntimeProvider(LookupContext context) {
    if (options.getOptional(LookupOptions.CACHE_TYPE).orElse(LookupOptions.LookupCacheType.FULL)
        != LookupOptions.LookupCacheType.FULL) {
      throw new ValidationException(
          "A file has no index to look rows up in, so '%s' must be FULL."
              .formatted(LookupOptions.CACHE_TYPE.key()));
    }
    Configuration cache =
        new Configuration(options)
            .set(LookupOptions.CACHE_TYPE, LookupOptions.LookupCacheType.FULL);
    if (!cache.contains(LookupOptions.FULL_CACHE_PERIODIC_RELOAD_INTERVAL)) {
      cache.set(
          LookupOptions.FULL_CACHE_PERIODIC_RELOAD_INTERVAL,
          Objects.requireNonNullElse(spec.monitorInterval(), DEFAULT_RELOAD));
    }
    return FullCachingLookupProvider.of(
        InputFormatProvider.of(new LookupScan(spec, plan())),
        cache.get(LookupOptions.FULL_CACHE_RELOAD_STRATEGY) == LookupOptions.ReloadStrategy.TIMED
            ? TimedCacheReloadTrigger.fromConfig(cache)
            : PeriodicCacheReloadTrigger.fromConfig(cache));
  }

  /** Estimates the count of rows from the files' sizes and the first records of the largest. */
  @Override
  public TableStats reportStatistics() {
    if (spec.monitorInterval() != null
        || options.get(FileSystemConnectorOptions.SOURCE_REPORT_STATISTICS)
            == FileSystemConnectorOptions.FileStatisticsType.NONE) {
      return TableStats.UNKNOWN;
    }
    try {
      List<FileSourceSplit> files = spec.wholeFiles(plan(), false);
      Optional<FileSourceSplit> largest =
          files.stream().max(Comparator.comparingLong(FileSourceSplit::fileSize));
      double rows =
          largest.isEmpty()
              ? 0
              : rowsPerByte(largest.get())
                  * files.stream().mapToLong(CsvTableSource::textBytes).sum();
      return new TableStats(Math.max(1, Math.min(plan().limit(), Math.round(rows))));
    } catch (IOException | BadRecordException e) {
      // The files may be out of the planner's reach, and a fault in them is the scan's to report.
      LOG.debug("No statistics for {}", spec.files().path(), e);
      return TableStats.UNKNOWN;
    }
  }

  @Override
  public String asSummaryString() {
    return CsvOptions.CONNECTOR;
  }

  @Override
  protected boolean mayCount() {
    return !options.contains(FactoryUtil.SOURCE_PARALLELISM);
  }

  @Override
  protected PushDownSource fresh() {
    return new CsvTableSource(spec, options);
  }

  @Override
  protected Object table() {
    return List.of(spec, options);
  }

  private double rowsPerByte(FileSourceSplit split) throws IOException {
    Block block = new Block();
    try (FileRange range = new FileRange(new CsvFile(split.path(), spec.table()), split)) {
      double rows = 0;
      if (range.fill(block)) {
        while (block.next()) {
          rows++;
        }
      }
      return rows == 0 ? 0 : rows / (range.isDone() ? textBytes(split) : block.nextOffset());
    }
  }

  private static long textBytes(FileSourceSplit file) {
    boolean plain = Compression.ofFile(file.path().getName()) == Compression.NONE;
    return file.fileSize() * (plain ? 1 : USUAL_COMPRESSION_RATIO);
  }
}
