package io.sluice.csv.scan;

import io.sluice.core.scan.ScanGate;
import io.sluice.core.scan.ScanPlan;
import io.sluice.csv.read.CsvFile;
import io.sluice.csv.read.FileRange;
import io.sluice.csv.read.RawRecord;
import io.sluice.csv.read.RowReader;
import io.sluice.csv.text.Block;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.apache.flink.api.common.eventtime.TimestampAssigner;
import org.apache.flink.api.common.eventtime.WatermarkGeneratorSupplier;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.clock.RelativeClock;
import org.apache.flink.util.clock.SystemClock;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds the watermark of each split's first row. Event time can go that far before the split is
 * read, since the split's own rows would take it there.
 */
final class SplitStarts implements WatermarkGeneratorSupplier.Context, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SplitStarts.class);

  private final ScanSpec spec;
  private final ScanPlan plan;
  private final WatermarkStrategy<RowData> strategy;
  private final Executor coordinator;

  /** Not the enumerator's own worker, where listings that are overdue would go first. */
  private final ExecutorService worker =
      Executors.newSingleThreadExecutor(new ExecutorThreadFactory("sluice-csv-starts"));

  private int unanswered;

  SplitStarts(
      ScanSpec spec, ScanPlan plan, WatermarkStrategy<RowData> strategy, Executor coordinator) {
    this.spec = spec;
    this.plan = plan;
    this.strategy = strategy;
    this.coordinator = coordinator;
  }

  /** Answers later, on the coordinator's thread, with a start for each split's id. */
  void find(List<FileSourceSplit> splits, Consumer<Map<String, Long>> answer) {
    unanswered++;
    worker.execute(
        () -> {
          Map<String, Long> starts = new HashMap<>();
          Block block = new Block();
          for (FileSourceSplit split : splits) {
            if (worker.isShutdown()) {
              return;
            }
            starts.put(split.splitId(), startOf(split, block));
          }
          coordinator.execute(
              () -> {
                unanswered--;
                answer.accept(starts);
              });
        });
  }

  boolean isBusy() {
    return unanswered > 0;
  }

  private long startOf(FileSourceSplit split, Block block) {
    try (FileRange range = new FileRange(new CsvFile(split.path(), spec.table()), split)) {
      RowReader rows = new RowReader(spec.table(), plan, gateWithoutDeadLetters());
      SplitWatermark watermark = new SplitWatermark(strategy.createWatermarkGenerator(this));
      RawRecord record = new RawRecord(range, block);
      while (range.fill(block)) {
        while (block.next()) {
          RowData row = rows.read(record);
          if (row != null) {
            watermark.add(row, TimestampAssigner.NO_TIMESTAMP);
            return watermark.update();
          }
        }
      }
      return SplitWatermark.END;
    } catch (IOException | RuntimeException e) {
      LOG.debug("No start for {}; a fault in it is its reader's to report", split.path(), e);
      return SplitWatermark.UNKNOWN;
    }
  }

  private ScanGate<RawRecord> gateWithoutDeadLetters() {
    return new ScanGate<>(
        spec.table().onError(),
        ScanPlan.NO_LIMIT,
        UnregisteredMetricsGroup.createSourceReaderMetricGroup(),
        RawRecord::place,
        null);
  }

  @Override
  public MetricGroup getMetricGroup() {
    return new UnregisteredMetricsGroup();
  }

  @Override
  public RelativeClock getInputActivityClock() {
    return SystemClock.getInstance();
  }

  @Override
  public void close() {
    worker.shutdownNow();
  }
}
