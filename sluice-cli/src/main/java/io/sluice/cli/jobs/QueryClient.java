package io.sluice.cli.jobs;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.api.common.accumulators.SerializedListAccumulator;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.client.deployment.ClusterClientJobClientAdapter;
import org.apache.flink.client.program.MiniClusterClient.MiniClusterId;
import org.apache.flink.runtime.operators.coordination.CoordinationRequest;
import org.apache.flink.runtime.operators.coordination.CoordinationResponse;
import org.apache.flink.streaming.api.operators.collect.CollectCoordinationRequest;
import org.apache.flink.streaming.api.operators.collect.CollectCoordinationResponse;
import org.apache.flink.streaming.api.operators.collect.CollectSinkFunction;
import org.jspecify.annotations.Nullable;

/**
 * Answers Flink's {@code CollectResultFetcher} from a {@link ResultSpool}. The fetcher asks for
 * rows while the job runs, and then takes the last ones from an accumulator. So to it the job runs
 * until the spool is empty, and has no rows left after that.
 */
final class QueryClient extends ClusterClientJobClientAdapter<MiniClusterId> {
  /** Flink's sink changes this when it restarts. The spool hides restarts. */
  private static final String SINK_VERSION = "spool";

  private final ResultSpool spool;
  private final CompletableFuture<JobExecutionResult> result;
  private volatile long rowsGiven;
  private volatile @Nullable IOException readError;

  QueryClient(InProcessCluster cluster, JobID job, ClassLoader classes, ResultSpool spool) {
    super(cluster.retrieve(MiniClusterId.INSTANCE), job, classes);
    this.spool = spool;
    result = super.getJobExecutionResult();
    result.whenComplete(
        (ended, error) -> {
          if (error == null) {
            spool.release(Long.MAX_VALUE);
          } else {
            spool.close();
          }
        });
  }

  @Override
  public CompletableFuture<CoordinationResponse> sendCoordinationRequest(
      String operator, CoordinationRequest request) {
    if (!(request instanceof CollectCoordinationRequest)) {
      return super.sendCoordinationRequest(operator, request);
    }
    List<byte[]> rows = List.of();
    try {
      rows = spool.take();
    } catch (IOException e) {
      // The fetcher would repeat a failed request for ever.
      readError = e;
      cancel();
    }
    rowsGiven += rows.size();
    return CompletableFuture.completedFuture(
        new CollectCoordinationResponse(SINK_VERSION, rowsGiven, rows));
  }

  @Override
  public CompletableFuture<JobStatus> getJobStatus() {
    if (!result.isDone()) {
      return super.getJobStatus()
          .thenApply(status -> status.isGloballyTerminalState() ? JobStatus.RUNNING : status);
    }
    if (!spool.isEmpty()) {
      return CompletableFuture.completedFuture(JobStatus.RUNNING);
    }
    spool.close();
    return super.getJobStatus();
  }

  @Override
  public CompletableFuture<JobExecutionResult> getJobExecutionResult() {
    IOException error = readError;
    return error != null
        ? CompletableFuture.failedFuture(error)
        : result.thenApply(NoMoreRows::new);
  }

  /** Returns once the cluster knows, so that whoever asks next finds the job ending. */
  @Override
  public CompletableFuture<Void> cancel() {
    CompletableFuture<Void> cancelled = super.cancel();
    cancelled.handle((done, alreadyEnded) -> true).join();
    spool.close();
    return cancelled;
  }

  /** Flink keeps the name of the accumulator to itself, so every name stands for it. */
  private final class NoMoreRows extends JobExecutionResult {
    NoMoreRows(JobExecutionResult ended) {
      super(ended.getJobID(), ended.getNetRuntime(), Map.of());
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T> T getAccumulatorResult(String name) {
      SerializedListAccumulator<byte[]> last = new SerializedListAccumulator<>();
      try {
        last.add(
            CollectSinkFunction.serializeAccumulatorResult(
                rowsGiven, SINK_VERSION, rowsGiven, new ArrayList<>()),
            BytePrimitiveArraySerializer.INSTANCE);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      return (T) last.getLocalValue();
    }
  }
}
