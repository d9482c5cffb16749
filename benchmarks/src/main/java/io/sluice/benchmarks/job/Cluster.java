package io.sluice.benchmarks.job;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.HeartbeatManagerOptions;
import org.apache.flink.configuration.ResourceManagerOptions;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.util.TestStreamEnvironment;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;

/**
 * A Flink cluster in this JVM, which runs all jobs: in batch mode and at parallelism 1 by default.
 */
public final class Cluster implements Job.Engine, AutoCloseable {
  static final Map<String, String> LOOPBACK =
      Map.of(
          "rest.bind-address", "127.0.0.1",
          "rest.bind-port", "0",
          "jobmanager.bind-host", "127.0.0.1",
          "taskmanager.bind-host", "127.0.0.1");

  private static final Map<String, String> JOB_DEFAULTS =
      Map.of(
          "execution.runtime-mode", "batch",
          "parallelism.default", "1",
          "execution.batch.adaptive.auto-parallelism.enabled", "false",
          "restart-strategy.type", "none",
          "table.local-time-zone", "UTC");
  private static final int PATIENCE_MINUTES = 10;

  private final MiniCluster cluster =
      new MiniCluster(
          new MiniClusterConfiguration.Builder()
              // As on the cluster that StreamingQuery starts: a run's end is reported by heartbeat.
              .setConfiguration(
                  Configuration.fromMap(LOOPBACK)
                      .set(HeartbeatManagerOptions.HEARTBEAT_INTERVAL, Duration.ofMillis(200))
                      // This wait begins as a job ends, so it would hide the next one's planning.
                      .set(ResourceManagerOptions.REQUIREMENTS_CHECK_DELAY, Duration.ZERO))
              .setNumSlotsPerTaskManager(4)
              .build());

  public Cluster() throws Exception {
    cluster.start();
  }

  public StreamExecutionEnvironment streams(Map<String, String> settings) {
    Configuration config = Configuration.fromMap(JOB_DEFAULTS);
    settings.forEach(config::setString);
    StreamExecutionEnvironment streams =
        new TestStreamEnvironment(cluster, config, 1, List.of(), List.of());
    streams.configure(config);
    return streams;
  }

  public StreamTableEnvironment tables(Map<String, String> settings) {
    return tables(streams(settings));
  }

  public static StreamTableEnvironment tables(StreamExecutionEnvironment streams) {
    return StreamTableEnvironment.create(
        streams,
        EnvironmentSettings.newInstance()
            .withConfiguration((Configuration) streams.getConfiguration())
            .build());
  }

  @Override
  public Outcome run(Job job) throws Exception {
    StreamTableEnvironment tables = tables(job.config());
    return time(job.look(), () -> job.start(tables));
  }

  /** The time from the first statement to the job's end. */
  public static Outcome time(Tally.Look look, Callable<TableResult> start) throws Exception {
    return Tally.time(
        look,
        () ->
            start
                .call()
                .getJobClient()
                .orElseThrow()
                .getJobExecutionResult()
                .get(PATIENCE_MINUTES, TimeUnit.MINUTES));
  }

  /** Ends what a workload has left running. */
  public void cancelJobs() {
    for (var job : cluster.listJobs().join()) {
      if (!job.getJobState().isTerminalState()) {
        cluster.cancelJob(job.getJobId());
        cluster.requestJobResult(job.getJobId()).join();
      }
    }
  }

  @Override
  public void close() throws Exception {
    cluster.close();
  }
}
