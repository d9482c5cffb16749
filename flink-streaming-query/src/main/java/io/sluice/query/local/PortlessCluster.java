package io.sluice.query.local;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.JobSubmissionResult;
import org.apache.flink.api.common.cache.DistributedCache.DistributedCacheEntry;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.fs.Path;
import org.apache.flink.runtime.blob.BlobServer;
import org.apache.flink.runtime.blob.PermanentBlobKey;
import org.apache.flink.runtime.dispatcher.SessionDispatcherFactory;
import org.apache.flink.runtime.dispatcher.runner.DefaultDispatcherRunnerFactory;
import org.apache.flink.runtime.entrypoint.component.DefaultDispatcherResourceManagerComponentFactory;
import org.apache.flink.runtime.entrypoint.component.DispatcherResourceManagerComponent;
import org.apache.flink.runtime.entrypoint.component.DispatcherResourceManagerComponentFactory;
import org.apache.flink.runtime.heartbeat.HeartbeatServices;
import org.apache.flink.runtime.metrics.MetricRegistry;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.resourcemanager.StandaloneResourceManagerFactory;
import org.apache.flink.runtime.rpc.FatalErrorHandler;
import org.apache.flink.runtime.rpc.RpcUtils;
import org.apache.flink.runtime.security.token.DelegationTokenManager;
import org.apache.flink.runtime.webmonitor.retriever.MetricQueryServiceRetriever;
import org.apache.flink.streaming.api.graph.ExecutionPlan;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.util.InstantiationUtil;
import org.jspecify.annotations.Nullable;

/**
 * A cluster that only its own process can reach. The {@link MiniCluster} of Flink 2.2 always serves
 * its REST API and its store of jars, with no login, so every user of the machine could run a job.
 */
@Internal
public final class PortlessCluster extends MiniCluster {
  private volatile @Nullable BlobServer blobs;

  public PortlessCluster(MiniClusterConfiguration config) {
    super(config);
  }

  @Override
  protected Collection<? extends DispatcherResourceManagerComponent>
      createDispatcherResourceManagerComponents(
          Configuration config,
          RpcServiceFactory rpc,
          BlobServer blobServer,
          HeartbeatServices heartbeats,
          DelegationTokenManager tokens,
          MetricRegistry metrics,
          MetricQueryServiceRetriever metricQueries,
          FatalErrorHandler errors)
          throws Exception {
    // This closes its port, and leaves its folder, which the tasks here read directly.
    blobServer.close();
    blobs = blobServer;
    return super.createDispatcherResourceManagerComponents(
        config, rpc, blobServer, heartbeats, tokens, metrics, metricQueries, errors);
  }

  @Override
  protected DispatcherResourceManagerComponentFactory
      createDispatcherResourceManagerComponentFactory() {
    return new DefaultDispatcherResourceManagerComponentFactory(
        DefaultDispatcherRunnerFactory.createSessionRunner(SessionDispatcherFactory.INSTANCE),
        StandaloneResourceManagerFactory.getInstance(),
        new NoRestApi());
  }

  /** Flink's own would send the job's jars through the closed port. */
  @Override
  public CompletableFuture<JobSubmissionResult> submitJob(ExecutionPlan given) {
    try {
      if (given instanceof StreamGraph graph) {
        graph.serializeUserDefinedInstances();
      }
      ExecutionPlan job = InstantiationUtil.cloneUnchecked(given);
      storeFiles(job);
      return getDispatcherGatewayFuture()
          .thenCompose(dispatcher -> dispatcher.submitJob(job, RpcUtils.INF_TIMEOUT))
          .thenApply(accepted -> new JobSubmissionResult(job.getJobID()));
    } catch (IOException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  private void storeFiles(ExecutionPlan job) throws IOException {
    for (Path jar : job.getUserJars()) {
      job.addUserJarBlobKey(store(job, jar));
    }
    for (Map.Entry<String, DistributedCacheEntry> cached :
        Map.copyOf(job.getUserArtifacts()).entrySet()) {
      Path file = new Path(cached.getValue().filePath);
      if (!file.getFileSystem().isDistributedFS()) {
        job.setUserArtifactBlobKey(cached.getKey(), store(job, file));
      }
    }
    job.writeUserArtifactEntriesToConfiguration();
  }

  private PermanentBlobKey store(ExecutionPlan job, Path file) throws IOException {
    try (InputStream content = file.getFileSystem().open(file)) {
      return requireNonNull(blobs).putPermanent(job.getJobID(), content);
    }
  }
}
