package io.sluice.query;

import io.sluice.query.source.SourcesReport;
import io.sluice.query.state.CheckpointLocation;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.client.JobExecutionException;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A query whose job has started. Closing it stops it cleanly. */
public final class RunningQuery implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(RunningQuery.class);
  private static final long POLL_MILLIS = 50;
  private static final long REPORT_MILLIS = 200;

  /** How long a job gets to become able to take a savepoint. */
  private static final Duration STOP_PATIENCE = Duration.ofMinutes(2);

  private final JobClient job;
  private final Run run;
  private final CompletableFuture<JobExecutionResult> result;
  private final CompletableFuture<Void> termination = new CompletableFuture<>();
  private final ProgressMeter meter = new ProgressMeter();
  private final @Nullable HeapWatch heap;
  private volatile @Nullable Instant stopAt;
  private @Nullable CompletableFuture<String> savepoint;

  private RunningQuery(JobClient job, Run run) {
    this.job = job;
    this.run = run;
    result = job.getJobExecutionResult();
    heap = run.inProcess() ? new HeapWatch() : null;
  }

  static RunningQuery watch(JobClient job, Run run) {
    RunningQuery query = new RunningQuery(job, run);
    new Thread(query::supervise, "sluice-query").start();
    return query;
  }

  public Progress progress() {
    return meter.progress();
  }

  /** Flink's handle on the job. Cancelling it loses nothing: the next run resumes. */
  public JobClient job() {
    return job;
  }

  /** Waits until the query has read all its input, was stopped, or failed. */
  public void awaitTermination() throws ExecutionException, InterruptedException {
    termination.get();
  }

  /** The same, but returns false if the query is still running after that time. */
  public boolean awaitTermination(Duration timeout)
      throws ExecutionException, InterruptedException {
    try {
      termination.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
      return true;
    } catch (TimeoutException e) {
      return false;
    }
  }

  /** Asks the query to write out what it has read, save its state and end. Returns at once. */
  public synchronized void stop() {
    if (stopAt == null) {
      stopAt = Instant.now();
    }
  }

  @Override
  public void close() throws ExecutionException, InterruptedException {
    stop();
    awaitTermination();
  }

  private void supervise() {
    try (CheckpointLocation location = run.location()) {
      try {
        follow();
      } finally {
        endJob();
      }
      location.fence().check();
      if (result.handle((ended, error) -> isJobsOwn(error)).join()) {
        location.clearEnding();
      }
      run.spool().drainTo(run.console());
      meter.update(new SourcesReport(result.get().getAllAccumulatorResults()), Instant.now());
      // A job that stops with a savepoint has it as its newest state; one that ends leaves none.
      if (location.states().stream().noneMatch(state -> state.isSavepointOf(job.getJobID()))) {
        location.markFinished();
      }
      location.clearEnding();
      location.prune();
      run.output().tidyAfterCleanStop();
    } catch (Throwable error) {
      Throwable cause = ExceptionUtils.stripExecutionException(error);
      termination.completeExceptionally(heap == null ? cause : heap.explain(cause));
    }
    termination.complete(null);
  }

  /** Whether the job failed or was cancelled. A client that lost its cluster knows neither. */
  private static boolean isJobsOwn(@Nullable Throwable error) {
    return ExceptionUtils.findThrowable(error, JobExecutionException.class).isPresent();
  }

  private void follow() throws Exception {
    CompletableFuture<Map<String, Object>> report = null;
    Instant asked = Instant.EPOCH;
    while (!result.isDone() && !run.location().isLost()) {
      if (heap != null) {
        heap.check();
      }
      run.spool().drainTo(run.console());
      Instant now = Instant.now();
      if (report == null && now.isAfter(asked.plusMillis(REPORT_MILLIS))) {
        report = ask(job::getAccumulators);
        asked = now;
      } else if (report != null && report.isDone()) {
        if (!report.isCompletedExceptionally()) {
          read(new SourcesReport(report.get()), now);
        }
        report = null;
      }
      Instant due = stopAt;
      if (due != null && !now.isBefore(due)) {
        keepStopping(now.isAfter(due.plus(STOP_PATIENCE)));
      }
      Thread.sleep(POLL_MILLIS);
    }
  }

  private synchronized void read(SourcesReport report, Instant now) {
    meter.update(report, now);
    if (stopAt == null && run.sources() > 0 && report.haveEnded(run.sources())) {
      stopAt = now.plus(run.settling());
    }
  }

  /** A job refuses a savepoint while its tasks are starting. */
  private void keepStopping(boolean lastTry) throws ExecutionException, InterruptedException {
    if (savepoint != null && savepoint.isCompletedExceptionally() && lastTry) {
      savepoint.get();
    }
    if (savepoint == null || savepoint.isCompletedExceptionally()) {
      String folder = run.location().stateFolder().toString();
      savepoint = ask(() -> job.stopWithSavepoint(false, folder, SavepointFormatType.CANONICAL));
    }
  }

  /** The location stays locked until its job has ended. */
  private void endJob() {
    if (!result.isDone()) {
      ask(job::cancel).thenCompose(cancelled -> result).handle((ended, error) -> true).join();
    }
  }

  /** A local cluster that has shut down with its job throws, where others fail the future. */
  private static <T> CompletableFuture<T> ask(Supplier<CompletableFuture<T>> request) {
    try {
      return request.get();
    } catch (IllegalStateException e) {
      LOG.debug("The cluster has shut down", e);
      return CompletableFuture.failedFuture(e);
    }
  }
}
