package io.sluice.query.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.query.OutputMode;
import io.sluice.query.RunningQuery;
import io.sluice.query.SinkType;
import io.sluice.query.StreamingQuery;
import io.sluice.query.Trigger;
import io.sluice.testing.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.state.CheckpointMetadataOutputStream;
import org.apache.flink.runtime.state.CheckpointStorageAccess;
import org.apache.flink.table.functions.ScalarFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A run on a remote checkpoint location that wakes to find another in its place. */
class TakeoverTest {
  private static final Semaphore STALLED = new Semaphore(0);
  private static final Semaphore WAKE = new Semaphore(0);

  @TempDir Path folder;

  /** Stalls the job at the row {@code stall}. */
  public static final class Stall extends ScalarFunction {
    public String eval(String word) throws InterruptedException {
      if (word.equals("stall")) {
        STALLED.release();
        WAKE.acquire();
      }
      return word;
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"APPEND", "COMPLETE"})
  void writesNothingMoreAndLeavesTheLocationAlone(OutputMode mode) throws Exception {
    arrive("first");
    RunningQuery stalled = words(mode).trigger(Trigger.MICROBATCH, Duration.ofMillis(20)).start();
    while (written().isEmpty()) {
      assertThat(stalled.awaitTermination(Duration.ofMillis(20))).isFalse();
    }
    arrive("stall");
    STALLED.acquire();
    Path holder = Files.writeString(folder.resolve("state/holder"), "the next run");
    WAKE.release();

    assertThatThrownBy(stalled::awaitTermination).hasMessageContaining("Another run took over");
    assertThat(written()).containsExactly("first");
    assertThat(holder).hasContent("the next run");
    assertThat(folder.resolve("state/lock")).exists();

    if (mode == OutputMode.APPEND) {
      // Spares the next run the wait for the lease to expire.
      Files.delete(folder.resolve("state/lock"));
      WAKE.release();
      words(mode).trigger(Trigger.ONCE).start().awaitTermination();
      STALLED.acquire();
      assertThat(written()).containsExactlyInAnyOrder("first", "stall");
    }
  }

  @Test
  void doesNotCompleteACheckpointThatItWasStoring() throws Exception {
    Path file = Files.writeString(folder.resolve("holder"), "this run");
    Configuration job =
        new Configuration()
            .set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, folder.toUri().toString());
    FencedCheckpoints.use(job, new Holder(Folders.absolute(file.toString()), "this run"));
    CheckpointStorageAccess storage =
        new FencedCheckpoints()
            .createFromConfig(job, getClass().getClassLoader())
            .createCheckpointStorage(new JobID());
    List<CheckpointMetadataOutputStream> begun =
        List.of(
            storage.initializeLocationForCheckpoint(1).createMetadataOutputStream(),
            storage
                .initializeLocationForSavepoint(2, folder.toUri().toString())
                .createMetadataOutputStream());

    Files.writeString(file, "the next run");
    for (CheckpointMetadataOutputStream metadata : begun) {
      assertThatThrownBy(metadata::closeAndFinalizeCheckpoint).hasMessageContaining("took over");
    }
    assertThatThrownBy(() -> storage.initializeLocationForCheckpoint(3))
        .hasMessageContaining("took over");
  }

  private StreamingQuery words(OutputMode mode) {
    Sql sql =
        Sql.streaming()
            .run(
                "CREATE TABLE t (word STRING) WITH ('connector' = 'csv-table', 'path' = '%s', 'source.monitor-interval' = '20 ms')",
                folder.resolve("in"));
    sql.tables().createTemporaryFunction("stall", Stall.class);
    return StreamingQuery.of(sql.tables().sqlQuery("SELECT stall(word) FROM t"))
        .sink(SinkType.TEXT)
        .outputMode(mode)
        .path(folder + "/out")
        .checkpointLocation("remote://" + folder + "/state");
  }

  private void arrive(String word) throws IOException {
    Path whole = Files.writeString(folder.resolve(word), "word\n" + word + "\n");
    Files.move(whole, Files.createDirectories(folder.resolve("in")).resolve(word + ".csv"));
  }

  private List<String> written() throws IOException {
    List<String> lines = new ArrayList<>();
    try (Stream<Path> files = Files.list(Files.createDirectories(folder.resolve("out")))) {
      for (Path file : files.filter(f -> !f.getFileName().toString().startsWith(".")).toList()) {
        lines.addAll(Files.readAllLines(file));
      }
    }
    return lines;
  }
}
