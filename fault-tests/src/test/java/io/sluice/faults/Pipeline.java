package io.sluice.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.table.api.TableEnvironment;

/** An endless job that copies one store into another, and a thread that keeps it fed. */
final class Pipeline implements AutoCloseable {
  private static final int BATCH = 300;
  private static final int MOST_AHEAD = 9000;

  private final FlinkCluster cluster;
  private final Store source;
  private final Store target;
  private final ScheduledExecutorService feeder = Executors.newSingleThreadScheduledExecutor();
  private final Future<?> feeding;
  private volatile long fed;
  private volatile long arrived;
  private Job job;

  Pipeline(FlinkCluster cluster, Store source, Store target) {
    this.cluster = cluster;
    this.source = source;
    this.target = target;
    job = start();
    feeding = feeder.scheduleWithFixedDelay(this::feed, 0, 150, TimeUnit.MILLISECONDS);
  }

  /** Submits the copying; settings are key, value, key, value. */
  static Job copy(
      FlinkCluster cluster, Store source, String sourceOptions, Store target, String... settings) {
    TableEnvironment session = cluster.session(settings);
    source.declare(session, "source", sourceOptions);
    target.declare(session, "target", "");
    return cluster.submit(session, "INSERT INTO target SELECT slowly(id), text FROM source");
  }

  /** Begins a bounded copy that would take minutes, and waits for its first rows. */
  static Job partWay(FlinkCluster cluster, Store source, Store target) throws Exception {
    Job job =
        copy(
            cluster,
            source,
            source.bounded(),
            target,
            "pipeline.global-job-parameters",
            Slowly.PAUSE + ":200000000",
            "parallelism.default",
            "1");
    Await.until("the first records", () -> !target.ids().isEmpty());
    return job;
  }

  Job job() {
    return job;
  }

  /** Waits until records have come through that were not yet fed at this call. */
  void awaitProgress() throws Exception {
    arrived = target.ids().size();
    awaitMoreThan(fed);
  }

  /** Keeps the records coming meanwhile: a job that has none to copy meets no fault. */
  void awaitFailure(String text) throws Exception {
    Await.until(
        "a failure with: " + text,
        () -> {
          arrived = target.ids().size();
          return job.failures().contains(text);
        });
  }

  void addPartitions() throws Exception {
    source.addPartition();
    target.addPartition();
  }

  /** Stops with a savepoint, and goes on from it at another parallelism. */
  void rescale(int parallelism) throws Exception {
    job =
        start(
            StateRecoveryOptions.SAVEPOINT_PATH.key(),
            job.stop(),
            "parallelism.default",
            Integer.toString(parallelism));
  }

  /** Ends the feeding and then the job, and counts every record. */
  void requireExactlyOnce() throws Exception {
    feeder.shutdown();
    assertThat(feeder.awaitTermination(4, TimeUnit.MINUTES)).isTrue();
    try {
      awaitMoreThan(fed - 1);
      job.awaitCheckpoint();
      job.stop();
    } finally {
      target.requireExactly(0, fed);
    }
  }

  @Override
  public void close() {
    feeder.shutdownNow();
  }

  private Job start(String... settings) {
    return copy(cluster, source, source.endless(), target, settings);
  }

  private void awaitMoreThan(long count) throws Exception {
    Await.until(
        "more than " + count + " records in " + target,
        () -> {
          job.requireRunning();
          if (feeding.isDone() && !feeding.isCancelled()) {
            feeding.get();
          }
          arrived = target.ids().size();
          return arrived > count;
        });
  }

  private void feed() {
    try {
      if (fed < arrived + MOST_AHEAD) {
        source.append(fed, fed + BATCH);
        fed += BATCH;
      }
    } catch (Exception e) {
      throw new IllegalStateException("Could not feed " + source, e);
    }
  }
}
