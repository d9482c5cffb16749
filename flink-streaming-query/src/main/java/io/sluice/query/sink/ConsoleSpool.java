package io.sluice.query.sink;

import io.sluice.query.state.Folders;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.apache.flink.annotation.Internal;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.Path;

/**
 * Carries the console's tables from the job to the client, as numbered files in a folder that both
 * see. Flink's own way back, {@code collect}, drops its last rows when a job stops with a
 * savepoint.
 */
@Internal
public record ConsoleSpool(Path folder) implements Serializable {
  private static final int MAX_WAITING = 16;
  private static final long PAUSE_MILLIS = 20;

  /** In the client, before the job starts. */
  public void open() throws IOException {
    folder.getFileSystem().mkdirs(folder);
  }

  /** In the job. Waits while the client is behind. */
  public void write(String text) throws IOException {
    if (!folder.getFileSystem().exists(folder)) {
      throw new IOException(
          "The cluster cannot see "
              + folder
              + ". Give a checkpoint location that the cluster and this machine share.");
    }
    List<Path> waiting = waiting();
    while (waiting.size() >= MAX_WAITING) {
      try {
        Thread.sleep(PAUSE_MILLIS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException();
      }
      waiting = waiting();
    }
    long number = waiting.isEmpty() ? 0 : number(waiting.get(waiting.size() - 1)) + 1;
    Folders.write(new Path(folder, String.valueOf(number)), text);
  }

  /** In the client. */
  public void drainTo(Consumer<String> console) throws IOException {
    for (Path file : waiting()) {
      console.accept(Folders.read(file));
      Folders.delete(file);
    }
  }

  private List<Path> waiting() throws IOException {
    return Folders.list(folder).stream()
        .map(FileStatus::getPath)
        .filter(file -> !file.getName().startsWith("."))
        .sorted(Comparator.comparingLong(ConsoleSpool::number))
        .toList();
  }

  private static long number(Path file) {
    return Long.parseLong(file.getName());
  }
}
