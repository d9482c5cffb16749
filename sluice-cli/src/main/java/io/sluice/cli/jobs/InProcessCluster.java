package io.sluice.cli.jobs;

import java.nio.file.Path;
import java.util.function.Consumer;
import org.apache.flink.api.common.JobID;
import org.apache.flink.client.deployment.ClusterDescriptor;
import org.apache.flink.client.deployment.ClusterSpecification;
import org.apache.flink.client.deployment.application.ApplicationConfiguration;
import org.apache.flink.client.program.ClusterClientProvider;
import org.apache.flink.client.program.MiniClusterClient;
import org.apache.flink.client.program.MiniClusterClient.MiniClusterId;
import org.apache.flink.runtime.minicluster.MiniCluster;

/** A running cluster of this process, in the form in which Flink's clients take one. */
record InProcessCluster(MiniCluster cluster, Path folder, Consumer<JobID> onSubmit)
    implements ClusterDescriptor<MiniClusterId> {

  @Override
  public String getClusterDescription() {
    return "The cluster inside this process";
  }

  @Override
  public ClusterClientProvider<MiniClusterId> retrieve(MiniClusterId id) {
    return () -> new MiniClusterClient(cluster.getConfiguration(), cluster);
  }

  @Override
  public ClusterClientProvider<MiniClusterId> deploySessionCluster(ClusterSpecification size) {
    throw notManaged();
  }

  @Override
  public ClusterClientProvider<MiniClusterId> deployApplicationCluster(
      ClusterSpecification size, ApplicationConfiguration application) {
    throw notManaged();
  }

  @Override
  public void killCluster(MiniClusterId id) {
    throw notManaged();
  }

  @Override
  public void close() {}

  private static UnsupportedOperationException notManaged() {
    return new UnsupportedOperationException("The one cluster starts and ends with the command.");
  }
}
