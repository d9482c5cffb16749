package io.sluice.cli;

import io.sluice.cli.jobs.InProcessTarget;
import io.sluice.query.local.PortlessCluster;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.GlobalConfiguration;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.runtime.client.JobStatusMessage;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.table.gateway.service.context.DefaultContext;

/** A Flink cluster inside this JVM, which runs all the jobs of a command and has no port. */
final class LocalFlink implements AutoCloseable {
  private static final String LOOPBACK = "127.0.0.1";
  private static final int CORES = Runtime.getRuntime().availableProcessors();
  private static final int PARALLELISM = Math.min(CORES, 8);
  private static final int SLOTS = 32;
  private static final int CLOSE_SECONDS = 20;

  private final Configuration config;
  private final MiniCluster cluster;
  private final String target;
  private volatile Consumer<JobID> onSubmit = job -> {};

  private LocalFlink(Configuration config, Path folder) {
    this.config = config;
    cluster =
        new PortlessCluster(
            new MiniClusterConfiguration.Builder()
                .setConfiguration(config.clone())
                .setNumSlotsPerTaskManager(config.get(TaskManagerOptions.NUM_TASK_SLOTS))
                .build());
    target = InProcessTarget.register(cluster, folder, job -> onSubmit.accept(job));
  }

  /** Starts a cluster with the settings of config.yaml, overridden by the given ones. */
  static LocalFlink start(Workspace workspace, Configuration overrides) throws Exception {
    Configuration config = defaults(workspace);
    config.addAll(GlobalConfiguration.loadConfiguration(System.getProperty("sluice.conf")));
    config.addAll(fixed(workspace));
    config.addAll(overrides);
    FileSystem.initialize(config, null);
    LocalFlink flink = workspace.add(new LocalFlink(config, workspace.folder()));
    flink.cluster.start();
    return flink;
  }

  /** What a session needs to run its jobs here. */
  DefaultContext context() {
    Configuration session = config.clone().set(DeploymentOptions.TARGET, target);
    // The gateway's own endpoint would take this for its port.
    session.removeConfig(RestOptions.BIND_PORT);
    return new DefaultContext(session, List.of());
  }

  /** Starts to tell the user of the rows that jobs leave out. */
  DroppedRowsWatch watchDroppedRows(Consumer<String> user) {
    DroppedRowsWatch watch = new DroppedRowsWatch(cluster, user);
    onSubmit = watch::watch;
    return watch;
  }

  void cancelJobsStartedSince(Instant time) {
    for (JobStatusMessage job : cluster.listJobs().join()) {
      if (job.getStartTime() >= time.toEpochMilli() && !job.getJobState().isTerminalState()) {
        cluster.cancelJob(job.getJobId()).handle((done, alreadyEnded) -> true).join();
      }
    }
  }

  @Override
  public void close() throws Exception {
    InProcessTarget.unregister(target);
    cluster.closeAsync().get(CLOSE_SECONDS, TimeUnit.SECONDS);
  }

  private static Configuration defaults(Workspace workspace) {
    Configuration config = Configuration.fromMap(workspace.flinkSettings());
    config.setString("parallelism.default", "" + PARALLELISM);
    config.setString("taskmanager.numberOfTaskSlots", "" + SLOTS);
    // Shared out among the slots, and only taken as it is used.
    config.setString("taskmanager.memory.managed.size", 128 * SLOTS + "m");
    config.setString("taskmanager.memory.network.min", 32 * (PARALLELISM + 2) + "m");
    config.setString("taskmanager.network.sort-shuffle.min-buffers", "64");
    // The counts of dropped rows travel with heartbeats.
    config.setString("heartbeat.interval", "1 s");
    // With Hadoop on the class path, looking for these would slow every start.
    config.setString("security.delegation.tokens.enabled", "false");

    config.setString(
        "execution.checkpointing.dir", "file://" + workspace.folder().resolve("checkpoints"));
    return config;
  }

  private static Configuration fixed(Workspace workspace) {
    return Configuration.fromMap(
        Map.of(
            // A session's folder is named by its handle, which lets its bearer into the gateway.
            "table.resources.download-dir", workspace.folder().toString(),
            "rest.bind-address", LOOPBACK,
            "jobmanager.bind-host", LOOPBACK,
            "taskmanager.bind-host", LOOPBACK,
            "taskmanager.host", LOOPBACK,
            "table.catalog-store.kind", "generic_in_memory"));
  }
}
