package io.sluice.cli.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResultSpoolTest {
  private static final int PAGES = 2 * ResultSpool.STREAMING_BACKLOG_BYTES / ResultSpool.PAGE_BYTES;

  @TempDir Path folder;

  @Test
  void aRestartNeitherRepeatsNorLosesARow() throws Exception {
    ResultSpool spool = ResultSpool.open(folder, true, true);
    spool.add(new byte[] {1});
    spool.barrier(1);
    spool.add(new byte[] {2});
    assertThat(drain(spool)).isEmpty();
    spool.release(1);
    assertThat(drain(spool)).containsExactly(1);

    // Checkpoint 2 is complete, but the job fails before it hears so.
    spool.barrier(2);
    spool.add(new byte[] {3});
    spool.barrier(3);
    spool.add(new byte[] {4});
    spool.rewindTo(2);
    spool.add(new byte[] {3});
    assertThat(drain(spool)).containsExactly(2);

    spool.release(Long.MAX_VALUE);
    assertThat(drain(spool)).containsExactly(3);
    assertThat(folder).isEmptyDirectory();
    spool.close();
  }

  @Test
  void aBatchJobNeverWaitsAndItsRowsKeepTheirOrder() throws Exception {
    ResultSpool spool = ResultSpool.open(folder, false, false);
    fill(spool);

    assertThat(drain(spool)).isEqualTo(IntStream.range(0, PAGES).boxed().toList());
    spool.close();
  }

  @Test
  void aStreamingJobWaitsForItsReader() throws Exception {
    ResultSpool spool = ResultSpool.open(folder, true, false);
    FutureTask<Boolean> filling = new FutureTask<>(() -> fill(spool));
    Thread job = new Thread(filling);
    job.start();
    while (job.isAlive() && job.getState() != Thread.State.WAITING) {
      Thread.sleep(10);
    }
    assertThat(filling).isNotDone();

    spool.close();
    assertThat(filling.get()).isTrue();
    assertThat(folder).isEmptyDirectory();
  }

  private static boolean fill(ResultSpool spool) throws Exception {
    for (int page = 0; page < PAGES; page++) {
      byte[] row = new byte[ResultSpool.PAGE_BYTES];
      row[0] = (byte) page;
      spool.add(row);
    }
    return true;
  }

  private static List<Integer> drain(ResultSpool spool) throws IOException {
    List<Integer> firstBytes = new ArrayList<>();
    for (List<byte[]> rows = spool.take(); !rows.isEmpty(); rows = spool.take()) {
      rows.forEach(row -> firstBytes.add((int) row[0]));
    }
    return firstBytes;
  }
}
