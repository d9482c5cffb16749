package io.sluice.cli.jobs;

import io.sluice.query.dropped.LateRows;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.dag.Pipeline;
import org.apache.flink.client.deployment.executors.AbstractSessionClusterExecutor;
import org.apache.flink.client.program.MiniClusterClient.MiniClusterId;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.runtime.jobgraph.JobType;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.SimpleOperatorFactory;
import org.apache.flink.streaming.api.operators.collect.CollectSinkOperatorFactory;

/**
 * Submits a job, with a {@link ResultSpool} in place of Flink's sink for a query's rows. The {@code
 * CollectSinkFunction} of Flink 2.2 serves them on a port to whoever asks, refuses a row above 2
 * MiB, and holds the job, with the buffers that all batch jobs share, while nobody reads.
 */
final class InProcessExecutor
    extends AbstractSessionClusterExecutor<MiniClusterId, InProcessTarget> {
  private final InProcessCluster cluster;

  InProcessExecutor(InProcessTarget target, Configuration config, InProcessCluster cluster) {
    super(target, config);
    this.cluster = cluster;
  }

  @Override
  public CompletableFuture<JobClient> execute(
      Pipeline pipeline, Configuration config, ClassLoader classes) throws Exception {
    StreamGraph job = (StreamGraph) pipeline;
    LateRows.count(job);
    Optional<ResultSpool> rows =
        job.getStreamNodes().stream()
            .filter(node -> node.getOperatorFactory() instanceof CollectSinkOperatorFactory)
            .findAny()
            .map(sink -> divert(job, sink));
    return super.execute(job, config, classes)
        .whenComplete(
            (client, error) -> {
              if (error == null) {
                cluster.onSubmit().accept(client.getJobID());
              } else {
                rows.ifPresent(ResultSpool::close);
              }
            })
        .thenApply(
            client ->
                rows.<JobClient>map(
                        spool -> new QueryClient(cluster, client.getJobID(), classes, spool))
                    .orElse(client));
  }

  private ResultSpool divert(StreamGraph job, StreamNode sink) {
    boolean streaming = job.getJobType() == JobType.STREAMING;
    boolean checkpointed =
        streaming
            && job.getCheckpointConfig().isCheckpointingEnabled()
            && job.getCheckpointingMode() == CheckpointingMode.EXACTLY_ONCE;
    if (!checkpointed) {
      // A second attempt would repeat the rows that the reader already has.
      job.getJobConfiguration().set(RestartStrategyOptions.RESTART_STRATEGY, "none");
    }
    ResultSpool spool = ResultSpool.open(cluster.folder(), streaming, checkpointed);
    SimpleOperatorFactory<Void> writer = SimpleOperatorFactory.of(new ResultWriter<>(spool.id()));
    writer.setChainingStrategy(sink.getOperatorFactory().getChainingStrategy());
    sink.setOperatorFactory(writer);
    return spool;
  }
}
