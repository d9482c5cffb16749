package io.sluice.query.source;

import org.apache.flink.api.common.watermark.Watermark;
import org.apache.flink.api.connector.source.RichSourceReaderContext;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.groups.OperatorIOMetricGroup;
import org.apache.flink.metrics.groups.SourceReaderMetricGroup;
import org.apache.flink.runtime.metrics.groups.ProxyMetricGroup;
import org.apache.flink.util.UserCodeClassLoader;
import org.jspecify.annotations.Nullable;

/** A reader's context that also keeps the gauge of pending records, which Flink hides. */
final class ObservedContext extends RichSourceReaderContext {
  private final RichSourceReaderContext context;
  private final SourceReaderMetricGroup metrics;

  /** Set by the thread that fetches. */
  private volatile @Nullable Gauge<Long> pendingRecords;

  ObservedContext(RichSourceReaderContext context) {
    this.context = context;
    metrics = new Metrics(context.metricGroup());
    setRuntimeContext(context.getRuntimeContext());
  }

  @Nullable Long pendingRecords() {
    Gauge<Long> gauge = pendingRecords;
    return gauge == null ? null : gauge.getValue();
  }

  @Override
  public SourceReaderMetricGroup metricGroup() {
    return metrics;
  }

  @Override
  public Configuration getConfiguration() {
    return context.getConfiguration();
  }

  @Override
  public String getLocalHostName() {
    return context.getLocalHostName();
  }

  @Override
  public int getIndexOfSubtask() {
    return context.getIndexOfSubtask();
  }

  @Override
  public void sendSplitRequest() {
    context.sendSplitRequest();
  }

  @Override
  public void sendSourceEventToCoordinator(SourceEvent event) {
    context.sendSourceEventToCoordinator(event);
  }

  @Override
  public UserCodeClassLoader getUserCodeClassLoader() {
    return context.getUserCodeClassLoader();
  }

  @Override
  public int currentParallelism() {
    return context.currentParallelism();
  }

  @Override
  public void emitWatermark(Watermark watermark) {
    context.emitWatermark(watermark);
  }

  private final class Metrics extends ProxyMetricGroup<SourceReaderMetricGroup>
      implements SourceReaderMetricGroup {
    Metrics(SourceReaderMetricGroup group) {
      super(group);
    }

    @Override
    public void setPendingRecordsGauge(Gauge<Long> gauge) {
      pendingRecords = gauge;
      parentMetricGroup.setPendingRecordsGauge(gauge);
    }

    @Override
    public void setPendingBytesGauge(Gauge<Long> gauge) {
      parentMetricGroup.setPendingBytesGauge(gauge);
    }

    @Override
    public Counter getNumRecordsInErrorsCounter() {
      return parentMetricGroup.getNumRecordsInErrorsCounter();
    }

    @Override
    public OperatorIOMetricGroup getIOMetricGroup() {
      return parentMetricGroup.getIOMetricGroup();
    }
  }
}
