package io.sluice.query.state;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.JobID;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.Path;
import org.apache.flink.runtime.checkpoint.Checkpoints;

/**
 * A complete checkpoint or savepoint. Flink writes its {@code _metadata} last and in one step, and
 * numbers on from the state it restored. So the folders alone tell which is newest, and there is no
 * record of ours that a kill could leave behind them.
 */
@Internal
public record StoredState(long id, Path folder) {
  private static final String METADATA = "_metadata";

  /** All that are in a folder of savepoints and of jobs' checkpoints, newest first. */
  static List<StoredState> in(Path root) throws IOException {
    List<StoredState> states = new ArrayList<>();
    for (FileStatus entry : Folders.list(root)) {
      add(entry.getPath(), states);
      for (FileStatus inner : Folders.list(entry.getPath())) {
        if (inner.getPath().getName().startsWith("chk-")) {
          add(inner.getPath(), states);
        }
      }
    }
    states.sort(Comparator.comparingLong(StoredState::id).reversed());
    return states;
  }

  private static void add(Path folder, List<StoredState> states) throws IOException {
    Path metadata = new Path(folder, METADATA);
    if (!Folders.exists(metadata)) {
      return;
    }
    try (DataInputStream in =
        new DataInputStream(new BufferedInputStream(metadata.getFileSystem().open(metadata)))) {
      long id =
          Checkpoints.loadCheckpointMetadata(
                  in, StoredState.class.getClassLoader(), folder.toString())
              .getCheckpointId();
      states.add(new StoredState(id, folder));
    } catch (IOException | RuntimeException e) {
      // Flink deletes the checkpoints that a savepoint has outdated after its job has ended.
      if (!Folders.exists(metadata)) {
        return;
      }
      throw new IOException(
          "Could not read "
              + metadata
              + ". Resuming from older state would repeat rows, so restore this file or use a new checkpoint location.",
          e);
    }
  }

  public boolean isSavepointOf(JobID job) {
    return folder.getName().startsWith("savepoint-" + job.toString().substring(0, 6));
  }

  /** Gives this state up, in one step, so that the one before it is the newest. */
  public void discard() throws IOException {
    Folders.delete(new Path(folder, METADATA));
  }
}
