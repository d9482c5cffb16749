package io.sluice.csv.read;

import java.io.IOException;
import java.time.Instant;
import org.apache.flink.annotation.Internal;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.Path;

/** What tells a file from an earlier or later one of the same name. */
@Internal
public record FileVersion(long size, long modifiedMillis) {

  /** The file as it was listed. */
  public static FileVersion of(FileSourceSplit split) {
    return new FileVersion(split.fileSize(), split.fileModificationTime());
  }

  public static FileVersion now(Path file) throws IOException {
    FileStatus status = file.getFileSystem().getFileStatus(file);
    return new FileVersion(status.getLen(), status.getModificationTime());
  }

  /** Archives, and some replies of object stores, give times in whole seconds. */
  public boolean matches(FileVersion other) {
    long unit = modifiedMillis % 1000 == 0 || other.modifiedMillis % 1000 == 0 ? 1000 : 1;
    return size == other.size && modifiedMillis / unit == other.modifiedMillis / unit;
  }

  @Override
  public String toString() {
    return "%d bytes, modified %s".formatted(size, Instant.ofEpochMilli(modifiedMillis));
  }
}
