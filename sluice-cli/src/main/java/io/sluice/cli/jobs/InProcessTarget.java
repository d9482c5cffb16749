package io.sluice.cli.jobs;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.JobID;
import org.apache.flink.client.deployment.AbstractContainerizedClusterClientFactory;
import org.apache.flink.client.deployment.ClusterDescriptor;
import org.apache.flink.client.program.MiniClusterClient.MiniClusterId;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.core.execution.PipelineExecutor;
import org.apache.flink.core.execution.PipelineExecutorFactory;
import org.apache.flink.runtime.minicluster.MiniCluster;

/**
 * Lets Flink find a cluster of this process by its {@code execution.target}, to run a job and for
 * statements such as SHOW JOBS.
 */
@Internal
public final class InProcessTarget extends AbstractContainerizedClusterClientFactory<MiniClusterId>
    implements PipelineExecutorFactory {
  private static final String NAME = "sluice";

  /** Flink makes the instances of this class itself, and gives them only text. */
  private static final Map<String, InProcessCluster> CLUSTERS = new ConcurrentHashMap<>();

  /**
   * Gives the {@code execution.target} whose jobs go to this cluster.
   *
   * @param folder where the rows of a query wait for their reader
   */
  public static String register(MiniCluster cluster, Path folder, Consumer<JobID> onSubmit) {
    String target = NAME + "-" + UUID.randomUUID();
    CLUSTERS.put(target, new InProcessCluster(cluster, folder, onSubmit));
    return target;
  }

  public static void unregister(String target) {
    CLUSTERS.remove(target);
  }

  @Override
  public String getName() {
    return NAME;
  }

  @Override
  public boolean isCompatibleWith(Configuration config) {
    return config.getOptional(DeploymentOptions.TARGET).filter(CLUSTERS::containsKey).isPresent();
  }

  @Override
  public PipelineExecutor getExecutor(Configuration config) {
    return new InProcessExecutor(this, config, find(config));
  }

  @Override
  public ClusterDescriptor<MiniClusterId> createClusterDescriptor(Configuration config) {
    return find(config);
  }

  @Override
  public MiniClusterId getClusterId(Configuration config) {
    return MiniClusterId.INSTANCE;
  }

  private static InProcessCluster find(Configuration config) {
    return requireNonNull(
        CLUSTERS.get(config.get(DeploymentOptions.TARGET)), "The cluster has stopped.");
  }
}
