package io.sluice.query;

import io.sluice.query.local.PortlessCluster;
import java.time.Duration;
import org.apache.flink.client.deployment.ClusterClientFactory;
import org.apache.flink.client.deployment.ClusterDescriptor;
import org.apache.flink.client.deployment.DefaultClusterClientServiceLoader;
import org.apache.flink.client.deployment.executors.LocalExecutor;
import org.apache.flink.client.program.ClusterClient;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.HeartbeatManagerOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.runtime.client.JobStatusMessage;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;

/** What differs between a job in this process and one on a cluster. */
final class Cluster {
  private static final String LOOPBACK = "127.0.0.1";
  private static final int RESTARTS = 5;

  private Cluster() {}

  /** Settings that the user's own override. */
  static Configuration defaults(Configuration config) {
    Configuration defaults = new Configuration();
    if (isRemote(config)) {
      // Flink's default never gives up, so a bad record would go unseen.
      defaults.set(RestartStrategyOptions.RESTART_STRATEGY, "exponential-delay");
      defaults.set(RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_ATTEMPTS, RESTARTS);
      return defaults;
    }
    return defaults
        .set(RestartStrategyOptions.RESTART_STRATEGY, "none")
        .set(RestOptions.BIND_ADDRESS, LOOPBACK)
        .set(JobManagerOptions.BIND_HOST, LOOPBACK)
        .set(TaskManagerOptions.BIND_HOST, LOOPBACK)
        // The readers' reports travel with heartbeats.
        .set(HeartbeatManagerOptions.HEARTBEAT_INTERVAL, Duration.ofMillis(200));
  }

  /** A job in this process gets a cluster with no port, unless the user has asked for one. */
  static JobClient submit(StreamExecutionEnvironment streams, Configuration config, StreamGraph job)
      throws Exception {
    if (!LocalExecutor.NAME.equalsIgnoreCase(config.get(DeploymentOptions.TARGET))
        || config.containsKey(RestOptions.PORT.key())
        || config.containsKey(RestOptions.BIND_PORT.key())) {
      return streams.executeAsync(job);
    }
    JobClient client =
        LocalExecutor.createWithFactory(config, PortlessCluster::new)
            .execute(job, config, Thread.currentThread().getContextClassLoader())
            .get();
    streams.getJobListeners().forEach(listener -> listener.onJobSubmitted(client, null));
    return client;
  }

  /** A job outlives a client that is killed, and the client's lock does not. */
  static void requireNoJob(Configuration config, String nameSuffix) throws Exception {
    if (isRemote(config)) {
      requireNoJob(
          new DefaultClusterClientServiceLoader().getClusterClientFactory(config),
          config,
          nameSuffix);
    }
  }

  private static <IdT> void requireNoJob(
      ClusterClientFactory<IdT> factory, Configuration config, String nameSuffix) throws Exception {
    try (ClusterDescriptor<IdT> cluster = factory.createClusterDescriptor(config);
        ClusterClient<IdT> client =
            cluster.retrieve(factory.getClusterId(config)).getClusterClient()) {
      for (JobStatusMessage job : client.listJobs().get()) {
        Refusals.require(
            job.getJobState().isGloballyTerminalState() || !job.getJobName().endsWith(nameSuffix),
            "The job of an earlier run is still using this checkpoint location. End it with 'flink cancel %s', which loses nothing, and run again.",
            job.getJobId());
      }
    }
  }

  static boolean isRemote(Configuration config) {
    String target = config.getOptional(DeploymentOptions.TARGET).orElse("local");
    return target.equals("remote") || target.endsWith("-session");
  }
}
