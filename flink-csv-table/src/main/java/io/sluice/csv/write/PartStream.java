package io.sluice.csv.write;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.core.fs.local.LocalRecoverableFsDataOutputStream;

/**
 * The stream of a part, which Flink closes, not we. Flink waits for a part to reach the disk before
 * it commits it, so a large local one is sent there in the background while it grows.
 */
final class PartStream extends OutputStream {
  static final int SYNC_BYTES = 8 << 20;

  private final FSDataOutputStream file;
  private final boolean syncsEarly;
  private Future<?> sync = CompletableFuture.completedFuture(null);
  private long unsynced;

  PartStream(FSDataOutputStream file) {
    this.file = file;
    // Other file systems cannot sync, or not beside a write.
    syncsEarly = file instanceof LocalRecoverableFsDataOutputStream;
  }

  @Override
  public void write(int value) throws IOException {
    file.write(value);
  }

  @Override
  public void write(byte[] bytes, int from, int length) throws IOException {
    file.write(bytes, from, length);
    unsynced += length;
    if (syncsEarly && unsynced >= SYNC_BYTES && sync.isDone()) {
      awaitSync();
      unsynced = 0;
      startSync();
    }
  }

  @Override
  public void flush() throws IOException {
    awaitSync();
    file.flush();
  }

  @Override
  public void close() throws IOException {
    flush();
  }

  private void startSync() {
    FutureTask<Boolean> task =
        new FutureTask<>(
            () -> {
              file.sync();
              return true;
            });
    sync = task;
    Thread thread = new Thread(task, "sluice-csv-sync");
    thread.setDaemon(true);
    thread.start();
  }

  /** A failure must surface here: the system reports it once, so Flink's own sync would pass. */
  private void awaitSync() throws IOException {
    try {
      sync.get();
    } catch (ExecutionException e) {
      throw new IOException("Could not store a part on its disk", e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while storing a part on its disk");
    }
  }
}
