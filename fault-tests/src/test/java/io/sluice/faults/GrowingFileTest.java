package io.sluice.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintStream;
import java.nio.file.Path;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A watched folder's files are read once, so none may be taken before it is whole. */
class GrowingFileTest {
  private final FlinkCluster flink = FlinkCluster.shared();

  @AfterEach
  void cancelJobs() throws Exception {
    flink.cancelAll();
  }

  @Test
  void aFileThatIsStillBeingCopiedAsTheJobStartsIsReadWhole() throws Exception {
    Path folder = flink.newFolder();
    Store copied = new FolderStore(flink.newFolder());
    ScheduledExecutorService copying = Executors.newSingleThreadScheduledExecutor();
    AtomicLong rows = new AtomicLong();
    Job job;
    try (PrintStream file = new PrintStream(folder.resolve("slow.csv").toFile(), UTF_8)) {
      Runnable addRow =
          () ->
              file.print(
                  rows + ",\"" + Store.text(rows.getAndIncrement()).replace("\"", "\"\"") + "\"\n");
      copying.scheduleWithFixedDelay(addRow, 0, 10, TimeUnit.MILLISECONDS);
      job =
          Pipeline.copy(
              flink, new FolderStore(folder), ", 'source.monitor-interval' = '2 s'", copied);
      job.awaitCheckpoint();
      copying.shutdown();
      assertThat(copying.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
    }

    Await.until("all its rows", () -> copied.ids().size() >= rows.get());
    job.stop();

    copied.requireExactly(0, rows.get());
  }
}
