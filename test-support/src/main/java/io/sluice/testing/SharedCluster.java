package io.sluice.testing;

import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.metrics.Counter;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.testutils.InMemoryReporter;
import org.apache.flink.runtime.testutils.MiniClusterResource;
import org.apache.flink.runtime.testutils.MiniClusterResourceConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.util.TestStreamEnvironment;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;

/** One MiniCluster for all the tests of a JVM, since starting one costs more than most jobs. */
public final class SharedCluster {
  private static final InMemoryReporter METRICS = InMemoryReporter.createWithRetainedMetrics();
  private static final MiniCluster CLUSTER = start();

  private SharedCluster() {}

  public static MiniCluster get() {
    return CLUSTER;
  }

  /** An environment whose jobs run on the shared cluster. */
  public static StreamExecutionEnvironment environment(Configuration config) {
    StreamExecutionEnvironment environment =
        new TestStreamEnvironment(CLUSTER, config, 1, List.of(), List.of());
    environment.configure(config);
    return environment;
  }

  /** The sum of a counter over a job's source operators, also once the job has ended. */
  public static long sourceCounter(JobID job, String name) {
    // Sluice's own counters are in a group below the operator's.
    return Stream.concat(
            METRICS.findMetrics(job, "\\.sluice\\." + name + "$").values().stream(),
            METRICS.findOperatorMetricGroups(job, "^Source: ").stream()
                .map(operator -> METRICS.getMetricsByGroup(operator).get(name)))
        .mapToLong(metric -> metric instanceof Counter counter ? counter.getCount() : 0)
        .sum();
  }

  private static MiniCluster start() {
    Configuration config = METRICS.addToConfiguration(new Configuration());
    config.set(RestOptions.BIND_ADDRESS, "127.0.0.1");
    // Accumulators travel with heartbeats.
    config.setString("heartbeat.interval", "200 ms");
    config.set(TaskManagerOptions.MANAGED_MEMORY_SIZE, MemorySize.ofMebiBytes(512));
    config.set(TaskManagerOptions.NETWORK_MEMORY_MIN, MemorySize.ofMebiBytes(256));
    config.set(TaskManagerOptions.NETWORK_MEMORY_MAX, MemorySize.ofMebiBytes(256));
    MiniClusterResource resource =
        new MiniClusterResource(
            new MiniClusterResourceConfiguration.Builder()
                .setConfiguration(config)
                .setNumberSlotsPerTaskManager(8)
                .build());
    try {
      resource.before();
    } catch (Exception e) {
      throw new IllegalStateException("Could not start the MiniCluster", e);
    }
    Executors.newSingleThreadScheduledExecutor(new ExecutorThreadFactory("task-manager-watch"))
        .scheduleWithFixedDelay(SharedCluster::replaceLostTaskManager, 1, 1, TimeUnit.SECONDS);
    return resource.getMiniCluster();
  }

  /**
   * Flink 2.2's CollectSinkOperator ends the TaskManager if its job fails before it has opened.
   * Every later test would then wait for a slot.
   */
  private static void replaceLostTaskManager() {
    try {
      if (CLUSTER.requestClusterOverview().get().getNumTaskManagersConnected() == 0) {
        CLUSTER.startTaskManager();
      }
    } catch (Exception e) {
      throw new IllegalStateException("Could not replace the TaskManager", e);
    }
  }
}
