package io.sluice.query.state;

import java.io.FileNotFoundException;
import java.io.IOException;
import org.apache.flink.core.fs.Path;

/**
 * The file that names the last run to have taken a lease. A run writes it only as it starts, so one
 * that wakes from a stall cannot write over the name of its successor.
 */
record Holder(Path file, String run) implements Fence {
  static final String FILE_NAME = "holder";

  boolean isCurrent() throws IOException {
    try {
      return Folders.read(file).equals(run);
    } catch (FileNotFoundException e) {
      // The successor has ended too.
      return false;
    }
  }

  @Override
  public void check() throws IOException {
    if (!isCurrent()) {
      throw new IOException(
          "Another run took over the checkpoint location "
              + file.getParent()
              + " while this one was stalled, so this one has stopped. The other goes on from the last checkpoint.");
    }
  }
}
