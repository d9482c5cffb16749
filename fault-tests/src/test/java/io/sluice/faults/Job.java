package io.sluice.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.core.execution.CheckpointType;
import org.apache.flink.core.execution.SavepointFormatType;

/** A job on a {@link FlinkCluster}. */
record Job(FlinkCluster cluster, JobID id) {
  JobStatus status() throws Exception {
    cluster.requireAlive();
    return cluster.client().getJobStatus(id).get();
  }

  /** The stack traces of the job's latest failures, those that it restarted from included. */
  String failures() throws IOException {
    return String.join(
        "\n",
        cluster
            .get("/jobs/" + id + "/exceptions")
            .path("exceptionHistory")
            .findValuesAsText("stacktrace"));
  }

  void requireRunning() throws Exception {
    if (status().isGloballyTerminalState()) {
      throw new AssertionError("The job is " + status() + ": " + failures());
    }
  }

  void awaitEnd(JobStatus expected) throws Exception {
    Await.until("the job to be " + expected, () -> status().isGloballyTerminalState());
    assertThat(status()).as(failures()).isEqualTo(expected);
  }

  void awaitFailure(String text) throws Exception {
    Await.until("a failure with: " + text, () -> failures().contains(text));
  }

  void triggerCheckpoint() throws Exception {
    awaitTasks();
    cluster.client().triggerCheckpoint(id, CheckpointType.CONFIGURED);
  }

  /** Takes a savepoint and lets the job go on, which commits nothing. */
  String savepoint() throws Exception {
    awaitTasks();
    return cluster.client().triggerSavepoint(id, savepoints(), SavepointFormatType.CANONICAL).get();
  }

  /** Waits for a checkpoint that begins after this call. */
  void awaitCheckpoint() throws Exception {
    long begun = checkpoints().path("history").path(0).path("id").asLong();
    Await.until(
        "a checkpoint",
        () -> {
          requireRunning();
          return checkpoints().at("/latest/completed/id").asLong() > begun;
        });
  }

  String lastCheckpoint() throws IOException {
    return checkpoints().at("/latest/completed/external_path").asText();
  }

  /** Stops the job with a savepoint, and gives its path. */
  String stop() throws Exception {
    return stop(savepoints());
  }

  String stop(String savepoints) throws Exception {
    String path =
        cluster
            .client()
            .stopWithSavepoint(id, false, savepoints, SavepointFormatType.CANONICAL)
            .get();
    awaitEnd(JobStatus.FINISHED);
    return path;
  }

  void cancel() throws Exception {
    cluster.client().cancel(id).get();
    awaitEnd(JobStatus.CANCELED);
  }

  /** Flink declines a checkpoint until every task runs. */
  private void awaitTasks() throws Exception {
    Await.until(
        "all tasks to run",
        () ->
            cluster.get("/jobs/" + id).findParents("tasks").stream()
                .allMatch(vertex -> vertex.at("/tasks/RUNNING").equals(vertex.get("parallelism"))));
  }

  private String savepoints() {
    return cluster.folder().resolve("savepoints").toUri().toString();
  }

  private JsonNode checkpoints() throws IOException {
    return cluster.get("/jobs/" + id + "/checkpoints");
  }
}
