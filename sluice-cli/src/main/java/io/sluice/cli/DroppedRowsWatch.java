package io.sluice.cli;

import io.sluice.query.dropped.Dropped;
import io.sluice.query.dropped.DroppedNotices;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.api.common.accumulators.AccumulatorHelper;
import org.apache.flink.runtime.executiongraph.AccessExecutionGraph;
import org.apache.flink.runtime.jobgraph.JobType;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.util.OptionalFailure;
import org.apache.flink.util.SerializedValue;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;

/** Tells the user of the rows that a session's jobs drop as late or skip as bad. */
final class DroppedRowsWatch implements AutoCloseable {
  private static final int CANCEL_SECONDS = 10;

  private final MiniCluster cluster;
  private final Consumer<String> user;
  private final Map<JobID, DroppedNotices> jobs = new LinkedHashMap<>();
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(new ExecutorThreadFactory("sluice-dropped-rows"));

  DroppedRowsWatch(MiniCluster cluster, Consumer<String> user) {
    this.cluster = cluster;
    this.user = user;
    timer.scheduleWithFixedDelay(this::reportStreams, 1, 1, TimeUnit.SECONDS);
  }

  synchronized void watch(JobID job) {
    jobs.put(job, new DroppedNotices(user, Instant.now()));
  }

  /** Gives the totals of the jobs that have ended, or are being cancelled. */
  synchronized void reportEnded() {
    jobs.entrySet().removeIf(job -> reportIfEnded(job.getKey(), job.getValue()));
  }

  /** A cluster that no longer answers must not keep the command from ending. */
  @Override
  public void close() throws InterruptedException {
    timer.execute(this::cancelAndReport);
    timer.shutdown();
    timer.awaitTermination(CANCEL_SECONDS, TimeUnit.SECONDS);
  }

  private synchronized void cancelAndReport() {
    jobs.keySet().forEach(job -> cluster.cancelJob(job).handle((done, ended) -> true).join());
    reportEnded();
    jobs.clear();
  }

  private boolean reportIfEnded(JobID job, DroppedNotices notices) {
    JobStatus status = cluster.getJobStatus(job).join();
    if (status == JobStatus.CANCELLING) {
      // A task sends its last counts as it stops.
      cluster
          .requestJobResult(job)
          .completeOnTimeout(null, CANCEL_SECONDS, TimeUnit.SECONDS)
          .join();
    } else if (!status.isGloballyTerminalState()) {
      return false;
    }
    notices.atEnd(dropped(cluster.getExecutionGraph(job).join()));
    return true;
  }

  private synchronized void reportStreams() {
    jobs.forEach(
        (job, notices) -> {
          AccessExecutionGraph graph = cluster.getExecutionGraph(job).join();
          if (graph.getJobType() == JobType.STREAMING && graph.getState() == JobStatus.RUNNING) {
            notices.soFar(dropped(graph), Instant.now());
          }
        });
  }

  private static Dropped dropped(AccessExecutionGraph graph) {
    // The classes of other accumulators may be in a job's own jars.
    Map<String, SerializedValue<OptionalFailure<Object>>> ours =
        new HashMap<>(graph.getAccumulatorsSerialized());
    ours.keySet().removeIf(name -> !name.startsWith("sluice."));
    try {
      return Dropped.of(
          AccumulatorHelper.deserializeAndUnwrapAccumulators(ours, Dropped.class.getClassLoader()));
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException("Could not read the job's counts.", e);
    }
  }
}
